"""Running a model over photos and videos, and printing what it finds."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.commands.draw_folder import DrawFolder
from facewright.commands.face_output import ImageFaces
from facewright.core.errors import InputError
from facewright.core.threads import in_threads
from facewright.media.drawing import Overlay, draw_overlays
from facewright.media.files import find_media, is_video
from facewright.media.images import encode_image, read_grey, read_image
from facewright.models.face import Face, NamedFace

FindFaces = Callable[[NDArray[np.uint8]], Sequence[Face]]


def run_on_photos(options: Namespace, find: FindFaces, *, needs_color: bool) -> int:
    """Print each image's faces. What cannot be read is reported, the rest go on, and the exit status is then 1.

    Args:
        options: What `photo_parser` parsed: the `paths`, `json`, `draw` and `jobs`.
        find: Gives an image's faces.
        needs_color: Whether `find` makes use of colour. If not, photos are read in grey, in a third of the memory.
    """
    files: list[Path] = []
    status = 0
    for path in options.paths:
        try:
            files += find_media(path)
        except InputError as error:
            status = _complain(error)
    files = list(dict.fromkeys(files))
    drawn = DrawFolder(options.draw, files) if options.draw and files else None
    for result in _Runner(find, needs_color, drawn, options.jobs).results(files):
        if isinstance(result, InputError):
            status = _complain(result)
        else:
            print(result.as_json() if options.json else result.as_text(), flush=True)
    return status


def _complain(error: InputError) -> int:
    print(f"facewright: {error}", file=sys.stderr)
    return 1


@dataclass(frozen=True)
class _Runner:
    find: FindFaces
    needs_color: bool
    drawn: DrawFolder | None
    jobs: int | None

    def results(self, files: Sequence[Path]) -> Iterator[ImageFaces | InputError]:
        for video, run in groupby(files, is_video):
            if not video:
                jobs = 1 if len(files) == 1 else self.jobs  # counting the cores takes longer than a small photo
                yield from in_threads(self._photo, run, jobs)
                continue
            for path in run:
                try:
                    yield from self._video(path)
                except InputError as error:
                    yield error
                except OSError as error:
                    yield InputError(f"{error.filename or path}: {error.strerror}")

    def _photo(self, path: Path) -> ImageFaces | InputError:
        try:
            image = read_image(path) if self.needs_color else read_grey(path)
        except InputError as error:
            return error
        faces = self.find(image)
        if self.drawn:
            marked = _marked(image if self.needs_color else read_image(path), faces)
            with self.drawn.writing(path) as file:
                file.write(encode_image(marked, self.drawn.paths[path].suffix))
        return ImageFaces(path, faces)

    def _video(self, path: Path) -> Iterator[ImageFaces]:
        from facewright.media.video import TimedFrame, open_video  # PyAV takes longer to import than a photo to search
        from facewright.media.video_writer import writing_video

        def searched(frame: TimedFrame) -> tuple[TimedFrame, Sequence[Face]]:
            faces = self.find(frame.pixels)
            return replace(frame, pixels=_marked(frame.pixels, faces)) if self.drawn else frame, faces

        with open_video(path) as video, ExitStack() as stack:
            write = None
            for frame, faces in in_threads(searched, video.frames(), self.jobs):
                if self.drawn:
                    if write is None:  # only now, so that a video with no good frame gets no copy
                        copy = stack.enter_context(self.drawn.writing(path))
                        write = stack.enter_context(writing_video(copy, video.rate))
                    write(frame)
                yield ImageFaces(path, faces, frame.number)


def _marked(image: NDArray[np.uint8], faces: Sequence[Face]) -> NDArray[np.uint8]:
    overlays = []
    for face in faces:
        label = (face.name or "?") if isinstance(face, NamedFace) else f"{face.score:.2f}"
        is_stranger = isinstance(face, NamedFace) and not face.name
        overlays.append(Overlay(face.box, face.outlined_landmarks or list(face.points.values()), label, is_stranger))
    return draw_overlays(image, overlays)
