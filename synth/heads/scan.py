"""One of the user's meshes as a head."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.synth.heads.alignment import MAX_MISFIT_M, fault_in, head_from_file, misfits
from facewright.synth.heads.attach import anchor
from facewright.synth.heads.head import Head
from facewright.synth.heads.points import Anchors
from facewright.synth.heads.readers.formats import is_gltf
from facewright.synth.heads.readers.links import locate
from facewright.synth.heads.readers.mesh_file import MeshFile, load_mesh
from facewright.synth.heads.readers.textures import TextureFile
from facewright.synth.heads.registration import Registration, jaw_paths_on, mean_landmarks, mean_points
from facewright.synth.heads.sidecar import Sidecar, sidecar_path
from facewright.synth.heads.texture_side import is_upside_down
from facewright.synth.heads.topology import corresponding_vertices
from facewright.synth.render.mesh import Mesh

MAX_GAP_M = 0.012  # between a point and the surface; the centre of an eye with no eyeball is about half as far off


def check_points(points: NDArray[np.float64], source: Path | str) -> None:
    """Refuse reference points that cannot be a face's."""
    if fault := fault_in(points[: len(POINT_NAMES)], mean_points()):
        raise InputError(f"{source}: {fault}")


def texture_for(mesh: Path, sidecar: Sidecar) -> TextureFile | None:
    """The image that a sidecar gives a mesh. A mesh that only borrows the sidecar keeps any texture of its own."""
    if sidecar.texture is None:
        return None
    name = sidecar.texture.replace("{stem}", mesh.stem)
    personal = name != sidecar.texture
    path = locate(mesh if personal else sidecar.path, name)
    if path is None:
        raise InputError(f"{sidecar.path}: its texture {name} is missing")
    return TextureFile(path, bool(sidecar.flip_texture), fallback=not personal and sidecar.path != sidecar_path(mesh))


def load_scan(name: str, path: Path, sidecar: Sidecar, lender: Head | None = None) -> Head | None:
    """A mesh file as a head, by its own sidecar or by that of `lender`. None if it lacks the lender's topology."""
    texture = texture_for(path, sidecar)
    file = load_mesh(path, texture)
    head = marked_head(name, file, sidecar) if lender is None else borrowing_head(name, file.mesh, lender)
    undecided = sidecar.flip_texture is None and is_gltf(path)
    if head and texture and undecided and is_upside_down(head):
        materials = load_mesh(path, replace(texture, flipped=True)).mesh.materials
        return replace(head, mesh=replace(head.mesh, materials=materials))
    return head


def marked_head(name: str, file: MeshFile, sidecar: Sidecar) -> Head:
    """A mesh in its file's coordinates, as the head that its own sidecar describes.

    The built-in head is registered to it, which gives it the dense correspondence and any landmarks that it lacks.
    """
    mesh, sidecar = file.mesh, sidecar.relative_to(file.origin)
    check_points(sidecar.points, sidecar.path)
    scale = np.linalg.norm(head_from_file(sidecar.points[: len(POINT_NAMES)], mean_points()).linear[0])

    def on_surface(names: list[str], positions: NDArray[np.float64]) -> Anchors:
        anchors = anchor(mesh.vertices, mesh.triangles, positions)
        gaps = np.linalg.norm(anchors.locate(mesh.vertices) - positions, axis=1) * scale
        if (gaps > MAX_GAP_M).any():
            others = f", and {np.sum(gaps > MAX_GAP_M) - 1} more are off it too" if np.sum(gaps > MAX_GAP_M) > 1 else ""
            ends = file.origin + np.array([mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)])
            low, high = (", ".join(f"{x:.{10 if file.origin.any() else 4}g}" for x in end) for end in ends)
            raise InputError(
                f"{sidecar.path}: {names[gaps.argmax()]} is {gaps.max() * 1000:.0f} mm off the surface{others}; "
                f"points are in the mesh file's own coordinates, which run from [{low}] to [{high}]"
            )
        return anchors

    points = on_surface(list(sidecar.names), sidecar.points)
    landmarks = None
    if sidecar.landmarks is not None:
        check_landmarks(sidecar.landmarks, sidecar.path)
        landmarks = on_surface([f"landmark {index}" for index in range(68)], sidecar.landmarks)
    head = in_head_axes(Head(name, mesh, points, sidecar.names, landmarks))
    vertices = head.mesh.vertices
    registration = Registration.fit(vertices, mesh.triangles, *marks_of(head))
    if landmarks is None:
        landmarks = anchor(vertices, mesh.triangles, registration.landmarks())
    canonical = registration.canonical(vertices)
    jaw_paths = jaw_paths_on(canonical, mesh.triangles, landmarks)
    return replace(head, mesh=replace(head.mesh, canonical=canonical), landmarks=landmarks, jaw_paths=jaw_paths)


def borrowing_head(name: str, mesh: Mesh, lender: Head) -> Head | None:
    """A mesh with the points of a head that has its topology, or None if the topologies differ."""
    ours = corresponding_vertices(lender.mesh.triangles, mesh.triangles)
    theirs = corresponding_vertices(mesh.triangles, lender.mesh.triangles)
    if ours is None or theirs is None or lender.mesh.canonical is None:
        return None
    points = replace(lender.points, corners=ours[lender.points.corners])
    landmarks, jaw_paths = (a and replace(a, corners=ours[a.corners]) for a in (lender.landmarks, lender.jaw_paths))
    check_points(points.locate(mesh.vertices), f"{name}, with the points of {lender.name}")
    mesh = replace(mesh, canonical=lender.mesh.canonical[theirs])
    return in_head_axes(Head(name, mesh, points, lender.point_names, landmarks, jaw_paths))


def in_head_axes(head: Head) -> Head:
    """Turn, scale and shift a head so that its reference points lie as the mean head's do."""
    points = head.points.locate(head.mesh.vertices)[: len(POINT_NAMES)]
    vertices = head_from_file(points, mean_points())(head.mesh.vertices).astype(np.float32)
    return replace(head, mesh=replace(head.mesh, vertices=vertices))


def marks_of(head: Head) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A head's reference points and any landmarks, and where the mean head has them."""
    ours, mean = head.points.locate(head.mesh.vertices)[: len(POINT_NAMES)], mean_points()
    if head.landmarks is None:
        return ours, mean
    return np.vstack([ours, head.landmarks.locate(head.mesh.vertices)]), np.vstack([mean, mean_landmarks()])


def check_landmarks(landmarks: NDArray[np.float64], source: Path | str) -> None:
    """Refuse landmarks that are in some other order than iBUG's."""
    if not np.ptp(landmarks, axis=0).any():
        raise InputError(f"{source}: the landmarks are all at the same spot")
    errors = misfits(landmarks, mean_landmarks())[17:]  # people disagree about where the jaw's are
    if not errors.max() < MAX_MISFIT_M:
        raise InputError(f"{source}: the landmarks are not in iBUG order; see number {17 + errors.argmax()}, from 0")
