"""Sidecars for meshes that have none. `synth` is handed the means to find them, since it knows no detector."""

import logging
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.core.ledger import Ledger
from facewright.synth.heads.population import Population
from facewright.synth.heads.sidecar import SUFFIX, Sidecar, sidecar_path

if TYPE_CHECKING:
    from facewright.models.loading import DetectorSource, LandmarkSource
    from facewright.train.annotation.close_views import MeshAnnotation

log = logging.getLogger(__name__)
FOLDER = "sidecars"  # within a command's output


def search_mesh(
    mesh: Path, texture: Path | None = None, detector: "DetectorSource" = None, landmarks: "LandmarkSource" = None
) -> tuple[Sidecar, "MeshAnnotation"]:
    """Find the face on the `mesh`, and return its sidecar with what was measured.

    A `texture` is tried both ways up. `detector` and `landmarks` are as for `load_detector`.
    """
    # Imported here because they take a second, which only those who bring bare meshes should wait.
    from threadpoolctl import threadpool_limits

    from facewright.models.loading import load_detector
    from facewright.synth.heads.readers.mesh_file import load_mesh
    from facewright.synth.heads.readers.textures import TextureFile
    from facewright.train.annotation.annotator import find_face

    textures = [None] if texture is None else [TextureFile(texture, flipped) for flipped in (False, True)]
    files = [load_mesh(mesh, each) for each in textures]
    colorings, model = [file.mesh for file in files], load_detector(detector, landmarks, needs_landmarks=True)
    with threadpool_limits(1):  # the last digits of a sum depend on the number of threads
        found = find_face(colorings, model)
    if found is None:
        raise InputError(
            f"{mesh}: no face was found on it; if it has one, give its points in {sidecar_path(mesh).name}"
        )
    points, ibug = found.keypoints[: len(POINT_NAMES)], found.keypoints[len(POINT_NAMES) :]
    name, flipped = (None, None) if texture is None else (str(texture), found.mesh is colorings[1])
    sidecar = Sidecar(sidecar_path(mesh), POINT_NAMES, points, ibug, name, flipped)
    return sidecar.relative_to(-files[0].origin), found


def find_sidecar(mesh: Path) -> Sidecar:
    """The sidecar of a `mesh` that has none. A process searches each mesh once, however many datasets show it."""
    status = mesh.stat()
    return _found(mesh, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _found(mesh: Path, *version: int) -> Sidecar:
    log.warning("%s has no sidecar; looking for its face", mesh)
    return search_mesh(mesh)[0]


def keep_sidecars(populations: Iterable[Population], out: Path) -> None:
    """Write the sidecars that the `populations` had to find into a command's output folder `out`.

    Each is named after its head. One that has been edited since an earlier run is left alone.
    """
    found: dict[Path, tuple[str, Sidecar]] = {}
    for population in populations:
        found |= {sidecar.path: (name, sidecar) for name, sidecar in getattr(population, "found", {}).items()}
    written: set[Path] = set()
    ledger = Ledger(out)
    for name, sidecar in found.values():
        path = out / FOLDER / f"{name}{SUFFIX}"
        if path in written:  # two roles' folders hold meshes of one name
            path = path.parent / str(len(written)) / path.name
        path.parent.mkdir(parents=True, exist_ok=True)
        written.add(path)
        if not os.path.lexists(path) or ledger.wrote(path):
            with ledger.replacing(path) as file:
                file.write(sidecar.text().encode())
        elif not path.is_file() or path.read_bytes() != sidecar.text().encode():
            log.warning("%s seems to be edited, so it is left alone; it counts only once it is beside its mesh", path)
    if written:
        log.warning("the points that were found are in %s; beside their meshes, they save the search", out / FOLDER)
