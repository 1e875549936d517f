"""`heads=meshes`: the user's meshes, one person each."""

import logging
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from threading import Condition

from cachetools import LRUCache, cached

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.media.search import find_files
from facewright.synth.heads.appearance.palette import skin_color
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.heads.readers.formats import FBX_ADVICE, FBX_SUFFIX, MESH_SUFFIXES, check_mesh_file, linked_files
from facewright.synth.heads.readers.links import check_textures
from facewright.synth.heads.readers.mesh_file import load_triangles
from facewright.synth.heads.readers.textures import UNCOLORED, flat
from facewright.synth.heads.scan import check_points, load_scan, texture_for
from facewright.synth.heads.sidecar import Sidecar, read_sidecar, sidecar_path
from facewright.synth.heads.topology import corresponding_vertices

log = logging.getLogger(__name__)

PRELOAD_BYTES = 16_000_000  # of mesh files read in full at the start, so that their faults show at once
CACHE_BYTES = 600_000_000  # of heads kept by a process

Finder = Callable[[Path], Sidecar]  # works out the sidecar of a mesh


def _cached_bytes(head: Head) -> int:
    """With normals and mipmaps. A head that is over the budget is kept all the same, alone."""
    mesh = head.mesh
    textures = sum(material.texture.nbytes for material in set(mesh.materials))
    return min(3 * mesh.vertices.nbytes + mesh.triangles.nbytes + mesh.uvs.nbytes + 3 * textures, CACHE_BYTES)


class NoSidecarError(InputError):
    """No mesh has a sidecar."""


class MeshPopulation:
    """A mesh file, or all those in and below a folder. One with no sidecar borrows from one of the same topology.

    For those that cannot, `finder` is asked, and its answers are kept in `found` by the heads' names.
    """

    def __init__(self, path: Path | str, finder: Finder | None = None) -> None:
        path = Path(path).absolute()
        self.paths = find_meshes(path)
        neighbours = self.paths if path.is_dir() else [p for p in path.parent.glob("[!.]*") if _is_mesh(p)]
        self._lenders = sorted(mesh for mesh in neighbours if sidecar_path(mesh).is_file())
        self._names = dict(zip(self.paths, _unique_names(self.paths, path), strict=True))
        self._found: dict[Path, Sidecar] = {}
        self._borrowed: dict[Path, Path] = {}  # lenders, where the topologies have been compared already
        if finder is not None:
            self._find_missing(finder)
        self.found = {self._names[mesh]: sidecar for mesh, sidecar in self._found.items()}
        if not self._lenders and not self._found and not sidecar_path(self.paths[0]).is_file():
            raise NoSidecarError(
                f"{self.paths[0]}: its sidecar {sidecar_path(self.paths[0]).name} is missing; it gives the 14 "
                'reference points in the mesh\'s own coordinates, as {"points": {"right_eye": [x, y, z], ...}}'
            )
        notes = [*self._names.values(), *(sidecar.text() for sidecar in self._found.values())]
        self.files = tuple(dict.fromkeys(self._checked_files()))
        self.fingerprint = digest(self.files, *notes)
        self._preload()

    @property
    def size(self) -> int:
        return len(self.paths)

    def head(self, index: int, look: Look) -> Head:
        head = self.scan(self.paths[index])
        if UNCOLORED not in head.mesh.materials:
            return head
        skin = flat(skin_color(look).clip(0, 255))
        materials = tuple(skin if material is UNCOLORED else material for material in head.mesh.materials)
        return replace(head, mesh=replace(head.mesh, materials=materials))

    @cached(LRUCache(CACHE_BYTES, _cached_bytes), lambda self, path: (self.fingerprint, path), condition=Condition())
    def scan(self, path: Path) -> Head:
        """The head in one of `paths`, with only the colours that its files give it."""
        name = self._names.get(path, path.stem)
        for marked in self._marked_for(path):
            lender = None if marked == path else self.scan(marked)
            if head := load_scan(name, path, self._sidecar(marked), lender):
                return head
        raise InputError(f"{path}: it has no {sidecar_path(path).name}, and no mesh with a sidecar has its topology")

    def _find_missing(self, finder: Finder) -> None:
        bare = [path for path in self.paths if not sidecar_path(path).is_file()]
        topologies = {lender: load_triangles(lender) for lender in self._lenders} if bare else {}
        for path in bare:
            triangles = load_triangles(path)
            alike = [lender for lender, theirs in topologies.items() if corresponding_vertices(theirs, triangles) is not None]
            if alike:
                self._borrowed[path] = min(alike, key=lambda lender: lender.parent != path.parent)
            else:
                self._found[path], topologies[path] = finder(path), triangles

    def _sidecar(self, marked: Path) -> Sidecar:
        return self._found.get(marked) or read_sidecar(sidecar_path(marked))

    def _preload(self) -> None:
        """Load the first few meshes, and the first that borrows a sidecar, which may just have been left out."""
        totals = accumulate(path.stat().st_size for path in self.paths)
        few = [path for path, total in zip(self.paths, totals, strict=True) if total <= PRELOAD_BYTES]
        for path in few + [path for path in self.paths if not sidecar_path(path).is_file()][:1]:
            self.scan(path)

    def _marked_for(self, path: Path) -> list[Path]:
        """The meshes whose sidecar this one might use, the likeliest first."""
        if path in self._found or sidecar_path(path).is_file():
            return [path]
        if path in self._borrowed:
            return [self._borrowed[path]]
        return sorted(self._lenders, key=lambda lender: lender.parent != path.parent)

    def _checked_files(self) -> list[Path]:
        """Every file that the heads depend on. Whatever faults show without parsing a mesh are reported together."""
        files: list[Path] = []
        faults: list[str] = []
        uses = {path: self._marked_for(path)[0] for path in self.paths}
        if any(path != marked for path, marked in uses.items()):
            uses |= {lender: lender for lender in self._lenders}
        for path, marked in uses.items():
            try:
                files += [path, *linked_files(path)] if marked in self._found else source_files(path, marked)
            except InputError as error:
                faults.append(str(error))
        faults = list(dict.fromkeys(faults))
        if faults:
            raise InputError("\n".join(faults[:10]) + (f"\n... and {len(faults) - 10} more" * (len(faults) > 10)))
        return files


def find_meshes(path: Path) -> list[Path]:
    """A mesh file, or all those in and below a folder."""
    if not path.is_dir():
        check_mesh_file(path)
        return [path]
    files = find_files(path, (*MESH_SUFFIXES, FBX_SUFFIX))
    meshes = [file for file in files if _is_mesh(file)]
    stems = {mesh.with_suffix("") for mesh in meshes}
    for fbx in (file for file in files if file.with_suffix("") not in stems):
        if not meshes:
            raise InputError(f"{fbx}: {FBX_ADVICE}")
        log.warning("%s is left out: %s", fbx, FBX_ADVICE)
    if not meshes:
        raise InputError(f"{path}: it holds no mesh; the formats are {', '.join(MESH_SUFFIXES)}")
    return meshes


def _is_mesh(path: Path) -> bool:
    return path.suffix.lower() in MESH_SUFFIXES


def source_files(path: Path, marked: Path) -> list[Path]:
    """The files that a mesh is read from, when it uses the sidecar of `marked`."""
    sidecar = read_sidecar(sidecar_path(marked))
    if path == marked:
        check_points(sidecar.points, sidecar.path)
    texture = texture_for(path, sidecar)
    files = [path, sidecar.path, *linked_files(path, colors=texture is None or texture.fallback)]
    if texture is not None:
        check_textures([texture.path])
        files.append(texture.path)
    return files


def _unique_names(paths: list[Path], root: Path) -> list[str]:
    """Each file's stem; where stems clash, with its folders, and then with its suffix as well."""
    names = [path.stem for path in paths]
    for keep_suffix in (False, True):
        counts = Counter(names)
        names = [
            name if counts[name] == 1 else (path if keep_suffix else path.with_suffix("")).relative_to(root).as_posix()
            for name, path in zip(names, paths, strict=True)
        ]
    return [os.fsencode(name).decode(errors="backslashreplace") for name in names]  # labels must be UTF-8
