"""Sidecars for meshes that have none. `synth` is handed the means to find them, since it knows no detector."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.synth.heads.population import Population
from facewright.synth.heads.sidecar import SUFFIX, Sidecar, sidecar_path

if TYPE_CHECKING:
    from facewright.train.annotation.close_views import MeshAnnotation

log = logging.getLogger(__name__)
FOLDER = "sidecars"  # within a command's output


def search_mesh(
    mesh: Path, texture: Path | None = None, detector: Path | str | None = None
) -> tuple[Sidecar, "MeshAnnotation"]:
    """Find the face on a mesh, with the shipped detector by default. A texture is tried both ways up."""
    # Imported here because they take a second, which only those who bring bare meshes should wait.
    from threadpoolctl import threadpool_limits

    from facewright.models.cascade.detector import landmark_detector
    from facewright.synth.heads.readers.mesh_file import load_mesh
    from facewright.synth.heads.readers.textures import TextureFile
    from facewright.train.annotation.annotator import find_face

    textures = [None] if texture is None else [TextureFile(texture, flipped) for flipped in (False, True)]
    files = [load_mesh(mesh, each) for each in textures]
    colorings, model = [file.mesh for file in files], landmark_detector(detector)
    with threadpool_limits(1):  # the last digits of a sum depend on the number of threads
        found = find_face(colorings, model)
    if found is None:
        raise InputError(
            f"{mesh}: no face was found on it; if it has one, give its points in {sidecar_path(mesh).name}"
        )
    points, landmarks = found.marks[: len(POINT_NAMES)], found.marks[len(POINT_NAMES) :]
    name, flipped = (None, None) if texture is None else (str(texture), found.mesh is colorings[1])
    sidecar = Sidecar(sidecar_path(mesh), POINT_NAMES, points, landmarks, name, flipped)
    return sidecar.relative_to(-files[0].origin), found


def find_sidecar(mesh: Path) -> Sidecar:
    """What populations call. A process works each mesh out once, however many of its datasets show it."""
    status = mesh.stat()
    return _found(mesh, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _found(mesh: Path, *version: int) -> Sidecar:
    log.warning("%s has no sidecar; looking for its face", mesh)
    return search_mesh(mesh)[0]


def keep_sidecars(populations: Iterable[Population], out: Path) -> None:
    """Write the sidecars that had to be found into a command's output, each named after its head."""
    found: dict[Path, tuple[str, Sidecar]] = {}
    for population in populations:
        found |= {sidecar.path: (name, sidecar) for name, sidecar in getattr(population, "found", {}).items()}
    written: set[Path] = set()
    for name, sidecar in found.values():
        path = out / FOLDER / f"{name}{SUFFIX}"
        if path in written:  # two roles' folders hold meshes of one name
            path = path.parent / str(len(written)) / path.name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(sidecar.text(), "utf-8")
        written.add(path)
    if written:
        log.warning("the points that were found are in %s; beside their meshes, they save the search", out / FOLDER)
