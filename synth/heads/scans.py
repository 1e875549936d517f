"""`heads=meshes`: the user's meshes, one person each."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from threading import Condition
from typing import get_args

from cachetools import LRUCache, cached

from facewright.core.errors import InputError
from facewright.core.files import digest
from facewright.media.search import find_files
from facewright.synth.heads.appearance.accessories.dress import with_accessories
from facewright.synth.heads.appearance.accessories.fit import surface_anatomy
from facewright.synth.heads.appearance.palette import skin_color
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look
from facewright.synth.heads.look.accessories import AccessoryGroup
from facewright.synth.heads.readers.formats import FBX_ADVICE, FBX_SUFFIX, MESH_SUFFIXES, check_mesh_file, linked_files
from facewright.synth.heads.readers.links import check_textures
from facewright.synth.heads.readers.mesh_file import load_triangles
from facewright.synth.heads.readers.textures import UNCOLORED, flat
from facewright.synth.heads.scan_loading import check_points, load_scan, texture_for
from facewright.synth.heads.sidecar import Sidecar, read_sidecar, sidecar_path
from facewright.synth.heads.topology import corresponding_vertices
from facewright.synth.render.mesh import Material

log = logging.getLogger(__name__)

PRELOAD_BYTES = 16_000_000  # of mesh files read in full at the start, so that their errors show at once
CACHE_BYTES = 600_000_000  # of heads kept by a process

SidecarFinder = Callable[[Path], Sidecar]  # finds the sidecar of the mesh at a path
_anatomy_of = lru_cache(4)(surface_anatomy)


def _as_skin(material: Material) -> Material:
    """A scan is mostly skin, whose refractive index of 1.4 mirrors 2.8% of the light."""
    return replace(material, specular=0.028, scattering=1.0)


def _cached_bytes(head: Head) -> int:
    """The memory that a head takes with its normals and mipmaps. One that is over the budget is cached alone."""
    mesh = head.mesh
    textures = sum(material.texture.nbytes for material in set(mesh.materials))
    return min(3 * mesh.vertices.nbytes + mesh.triangles.nbytes + mesh.uvs.nbytes + 3 * textures, CACHE_BYTES)


class NoSidecarError(InputError):
    """No mesh has a sidecar."""


class MeshPopulation:
    """The heads in the mesh file at `path`, or in all those in and below a folder there.

    A mesh with no sidecar shares that of a mesh of the same topology. Failing that, `finder` is asked for one.
    The heads get accessories from the groups that they `wear`, and from no other.

    Attributes:
        paths: The mesh files, sorted.
        found: The sidecars that `finder` gave, by the heads' names.
        files: Every file that the heads depend on.
        fingerprint: A digest of those files and of the heads' names.
    """

    def __init__(
        self, path: Path | str, finder: SidecarFinder | None = None, wear: Sequence[AccessoryGroup] = ()
    ) -> None:
        path, self.wear = Path(path).absolute(), frozenset(wear)
        self.paths = find_meshes(path)
        neighbours = self.paths if path.is_dir() else [p for p in path.parent.glob("[!.]*") if _is_mesh(p)]
        self._annotated = sorted(mesh for mesh in neighbours if sidecar_path(mesh).is_file())
        self._names = dict(zip(self.paths, _unique_names(self.paths, path), strict=True))
        self._found: dict[Path, Sidecar] = {}
        self._shared: dict[Path, Path] = {}  # whose sidecar a mesh shares, where that is known already
        if finder is not None:
            self._find_missing(finder)
        self.found = {self._names[mesh]: sidecar for mesh, sidecar in self._found.items()}
        if not self._annotated and not self._found and not sidecar_path(self.paths[0]).is_file():
            raise NoSidecarError(
                f"{self.paths[0]}: its sidecar {sidecar_path(self.paths[0]).name} is missing; it gives the 14 "
                'reference points in the mesh\'s own coordinates, as {"points": {"right_eye": [x, y, z], ...}}'
            )
        notes = [*self._names.values(), *(sidecar.text() for sidecar in self._found.values())]
        self.files = tuple(dict.fromkeys(self._checked_files()))
        self.fingerprint = digest(self.files, *notes, *sorted(self.wear))
        self._preload()

    @property
    def size(self) -> int:
        """The number of people."""
        return len(self.paths)

    def head(self, index: int, look: Look) -> Head:
        """The head in mesh number `index`. Surfaces that have no colour take the skin tone of `look`."""
        head = self.scan(self.paths[index])
        if self.wear:
            off = {
                name: replace(getattr(look, name), chance=0)
                for name in get_args(AccessoryGroup)
                if name not in self.wear
            }
            head = with_accessories(head, _anatomy_of(head.mesh), replace(look, **off), is_partial=True)
        if UNCOLORED not in head.mesh.materials:
            return head
        skin = _as_skin(flat(skin_color(look).clip(0, 255)))
        materials = tuple(skin if material is UNCOLORED else material for material in head.mesh.materials)
        return replace(head, mesh=replace(head.mesh, materials=materials))

    @cached(LRUCache(CACHE_BYTES, _cached_bytes), lambda self, path: (self.fingerprint, path), condition=Condition())
    def scan(self, path: Path) -> Head:
        """The head in the file at `path`, with only the colours that its files give it."""
        name = self._names.get(path, path.stem)
        for annotated in self._sidecar_owners(path):
            source = None if annotated == path else self.scan(annotated)
            if head := load_scan(name, path, self._sidecar(annotated), source):
                materials = tuple(each if each is UNCOLORED else _as_skin(each) for each in head.mesh.materials)
                return replace(head, mesh=replace(head.mesh, materials=materials))
        raise InputError(f"{path}: it has no {sidecar_path(path).name}, and no mesh with a sidecar has its topology")

    def _find_missing(self, finder: SidecarFinder) -> None:
        bare = [path for path in self.paths if not sidecar_path(path).is_file()]
        topologies = {source: load_triangles(source) for source in self._annotated} if bare else {}
        for path in bare:
            triangles = load_triangles(path)
            alike = [
                source for source, theirs in topologies.items() if corresponding_vertices(theirs, triangles) is not None
            ]
            if alike:
                self._shared[path] = min(alike, key=lambda source: source.parent != path.parent)
            else:
                self._found[path], topologies[path] = finder(path), triangles

    def _sidecar(self, annotated: Path) -> Sidecar:
        return self._found.get(annotated) or read_sidecar(sidecar_path(annotated))

    def _preload(self) -> None:
        """Load the first few meshes, and the first that has no sidecar, since the user may have forgotten it."""
        totals = accumulate(path.stat().st_size for path in self.paths)
        few = [path for path, total in zip(self.paths, totals, strict=True) if total <= PRELOAD_BYTES]
        for path in few + [path for path in self.paths if not sidecar_path(path).is_file()][:1]:
            self.scan(path)

    def _sidecar_owners(self, path: Path) -> list[Path]:
        """The meshes whose sidecar this one might use, the likeliest first."""
        if path in self._found or sidecar_path(path).is_file():
            return [path]
        if path in self._shared:
            return [self._shared[path]]
        return sorted(self._annotated, key=lambda source: source.parent != path.parent)

    def _checked_files(self) -> list[Path]:
        """Every file that the heads depend on. Whatever errors show without parsing a mesh are reported together."""
        files: list[Path] = []
        errors: list[str] = []
        uses = {path: self._sidecar_owners(path)[0] for path in self.paths}
        if any(path != annotated for path, annotated in uses.items()):
            uses |= {source: source for source in self._annotated}
        for path, annotated in uses.items():
            try:
                files += [path, *linked_files(path)] if annotated in self._found else source_files(path, annotated)
            except InputError as error:
                errors.append(str(error))
        errors = list(dict.fromkeys(errors))
        if errors:
            raise InputError("\n".join(errors[:10]) + (f"\n... and {len(errors) - 10} more" * (len(errors) > 10)))
        return files


def find_meshes(path: Path) -> list[Path]:
    """The mesh file at `path`, or all those in and below a folder there."""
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


def source_files(path: Path, annotated: Path) -> list[Path]:
    """The files that the mesh at `path` is read from, when it uses the sidecar of the mesh at `annotated`."""
    sidecar = read_sidecar(sidecar_path(annotated))
    if path == annotated:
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
