"""Telling what kind of test data a path holds, and reading it."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from facewright.core.errors import InputError
from facewright.core.limits import Within
from facewright.media.images import find_images
from facewright.models.face import SMALLEST_FACE_PX
from facewright.synth.dataset import manifest
from facewright.synth.dataset.stored import open_splits
from facewright.train.evaluation.cases import SIZE_MARGIN, Cases, Label, Photo, PhotoCases, RenderCases
from facewright.train.evaluation.coco import read_coco
from facewright.train.identification.people import folders_of_people

Split = TypeVar("Split")
_MIN_FACE_PX = 14, 40  # the least that a COCO file's labels bring the search down to, and what `detect` starts from
_KINDS = "a rendered dataset, a COCO file, or a folder with a folder of photos for each person"


@dataclass(frozen=True)
class DataSource:
    """Where the test data is. `conf/evaluate.yaml` explains each setting; `path` is its `data`."""

    path: Path
    split: str | None = None
    images: Path | None = None
    category: str | None = None
    min_face: Annotated[float, Within(SMALLEST_FACE_PX)] | None = None

    def read(self, enrolled: Collection[str] = ()) -> Cases:
        """Read the labels. The names of the `enrolled` people help to tell a folder that is one level off."""
        if not self.path.exists():
            raise InputError(f"{self.path}: no such file or folder")
        if self.path.is_file():
            return self._coco(self.path)
        if (self.path / manifest.NAME).exists():
            return RenderCases([self._chosen(open_splits(self.path))], self.min_face)
        files = [*self.path.glob("annotations/[!.]*.json")] or [*self.path.glob("[!.]*.json")]
        if files and (self.path / "images").is_dir():
            return self._coco(self._chosen({file.stem: file for file in sorted(files)}))
        return self._people(enrolled)

    def _chosen(self, splits: Mapping[str, Split]) -> Split:
        usual = [name for name in ("test", "validation") if name in splits] or list(splits)
        if self.split not in splits and (self.split or (len(usual) > 1 and usual[0] != "test")):
            raise InputError(f"{self.path}: choose split= from {', '.join(splits)}")
        return splits[self.split or usual[0]]

    def _coco(self, path: Path) -> PhotoCases:
        photos = read_coco(path, self.images, self.category)
        sizes = [max(label.box[2:]) for photo in photos for label in photo.labels if label.box]
        low, high = _MIN_FACE_PX
        return PhotoCases(photos, self.min_face or min(max(SIZE_MARGIN * min(sizes, default=2 * high), low), high))

    def _people(self, enrolled: Collection[str]) -> PhotoCases:
        folders, known = folders_of_people(self.path), set(map(canonical, enrolled))
        if not any(canonical(folder.name) in known for folder in folders):
            nested = [str(each) for each in folders if any(canonical(path.name) in known for path in each.iterdir())]
            if nested:
                raise InputError(f"{self.path}: the people are one folder down; did you mean {' or '.join(nested)}?")
        photos = [
            Photo(path, path.relative_to(self.path).as_posix(), [Label(None, folder.name)])
            for folder in folders
            for path in find_images(folder)
        ]
        if not photos:
            raise InputError(f"{self.path}: it holds no images; expected {_KINDS}")
        return PhotoCases(photos, self.min_face or _MIN_FACE_PX[1])


def canonical(name: str) -> str:
    """The `name` in one Unicode form, since macOS spells the accents in a folder's name with separate marks."""
    return unicodedata.normalize("NFC", name)
