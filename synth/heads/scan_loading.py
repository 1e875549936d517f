"""Loading one of the user's meshes as a head. `scans.py` makes a population of them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.synth.heads.alignment import MAX_RESIDUAL_M, head_from_file, layout_problem, residuals
from facewright.synth.heads.anchoring import anchor
from facewright.synth.heads.head import Head
from facewright.synth.heads.points import JAW_POINTS, LANDMARKS, Anchors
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
    """Refuse reference `points` that cannot be a face's. The error names them as coming from `source`."""
    if problem := layout_problem(points[: len(POINT_NAMES)], mean_points()):
        raise InputError(f"{source}: {problem}")


def texture_for(mesh: Path, sidecar: Sidecar) -> TextureFile | None:
    """The image that `sidecar` gives the file at `mesh`. One that shares another's sidecar keeps its own texture."""
    if sidecar.texture is None:
        return None
    name = sidecar.texture.replace("{stem}", mesh.stem)
    per_mesh = name != sidecar.texture
    path = locate(mesh if per_mesh else sidecar.path, name)
    if path is None:
        raise InputError(f"{sidecar.path}: its texture {name} is missing")
    return TextureFile(path, bool(sidecar.flip_texture), fallback=not per_mesh and sidecar.path != sidecar_path(mesh))


def load_scan(name: str, path: Path, sidecar: Sidecar, annotated: Head | None = None) -> Head | None:
    """The mesh file at `path` as a head called `name`.

    `sidecar` is the mesh's own, or else that of the head `annotated`, whose points are then transferred to it.
    The result is None if those two have different topologies.
    """
    texture = texture_for(path, sidecar)
    file = load_mesh(path, texture)
    head = annotated_head(name, file, sidecar) if annotated is None else transfer_points(name, file.mesh, annotated)
    undecided = sidecar.flip_texture is None and is_gltf(path)
    if head and texture and undecided and is_upside_down(head):
        materials = load_mesh(path, replace(texture, flipped=True)).mesh.materials
        return replace(head, mesh=replace(head.mesh, materials=materials))
    return head


def annotated_head(name: str, file: MeshFile, sidecar: Sidecar) -> Head:
    """The mesh in `file` as a head called `name`, with the points of its own `sidecar`.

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
        landmarks = on_surface([f"landmark {index}" for index in range(LANDMARKS)], sidecar.landmarks)
    head = in_head_axes(Head(name, mesh, points, sidecar.names, landmarks))
    vertices = head.mesh.vertices
    registration = Registration.fit(vertices, mesh.triangles, *keypoints_of(head))
    if landmarks is None:
        landmarks = anchor(vertices, mesh.triangles, registration.landmarks())
    canonical = registration.canonical(vertices)
    jaw_paths = jaw_paths_on(canonical, mesh.triangles, landmarks)
    return replace(head, mesh=replace(head.mesh, canonical=canonical), landmarks=landmarks, jaw_paths=jaw_paths)


def transfer_points(name: str, mesh: Mesh, annotated: Head) -> Head | None:
    """The `mesh` as a head called `name` with the points of `annotated`, or None if their topologies differ."""
    ours = corresponding_vertices(annotated.mesh.triangles, mesh.triangles)
    theirs = corresponding_vertices(mesh.triangles, annotated.mesh.triangles)
    if ours is None or theirs is None or annotated.mesh.canonical is None:
        return None
    points = replace(annotated.points, corners=ours[annotated.points.corners])
    landmarks, jaw_paths = (
        a and replace(a, corners=ours[a.corners]) for a in (annotated.landmarks, annotated.jaw_paths)
    )
    check_points(points.locate(mesh.vertices), f"{name}, with the points of {annotated.name}")
    mesh = replace(mesh, canonical=annotated.mesh.canonical[theirs])
    return in_head_axes(Head(name, mesh, points, annotated.point_names, landmarks, jaw_paths))


def in_head_axes(head: Head) -> Head:
    """Rotate, scale and translate `head` so that its reference points lie as the mean head's do."""
    points = head.points.locate(head.mesh.vertices)[: len(POINT_NAMES)]
    vertices = head_from_file(points, mean_points())(head.mesh.vertices).astype(np.float32)
    return replace(head, mesh=replace(head.mesh, vertices=vertices))


def keypoints_of(head: Head) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The reference points and any landmarks of `head`, and where the mean head has them."""
    ours, mean = head.points.locate(head.mesh.vertices)[: len(POINT_NAMES)], mean_points()
    if head.landmarks is None:
        return ours, mean
    return np.vstack([ours, head.landmarks.locate(head.mesh.vertices)]), np.vstack([mean, mean_landmarks()])


def check_landmarks(landmarks: NDArray[np.float64], source: Path | str) -> None:
    """Refuse `landmarks` that are not in iBUG's order. The error names them as coming from `source`."""
    if not np.ptp(landmarks, axis=0).any():
        raise InputError(f"{source}: the landmarks are all at the same spot")
    errors = residuals(landmarks, mean_landmarks())[JAW_POINTS:]  # people disagree about where the jaw's are
    if not errors.max() < MAX_RESIDUAL_M:
        worst = JAW_POINTS + errors.argmax()
        raise InputError(f"{source}: the landmarks are not in iBUG order; see number {worst}, from 0")
