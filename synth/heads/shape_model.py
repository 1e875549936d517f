"""A morphable model, built from a folder of example heads or from one that a preset describes."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.synth.heads.alignment import Similarity, warp
from facewright.synth.heads.anatomy import Anatomy, Tissue
from facewright.synth.heads.builtin import anatomy
from facewright.synth.heads.color_blend import ColorBlend, shrunk
from facewright.synth.heads.head import Head
from facewright.synth.heads.model_preset import DROP, Layout
from facewright.synth.heads.points import Anchors
from facewright.synth.heads.readers.mesh_file import load_mesh, load_vertices
from facewright.synth.heads.readers.textures import UNCOLORED, is_colored
from facewright.synth.heads.registration import Registration, jaw_paths_on, mean_landmarks, points_on, register_to_mean
from facewright.synth.heads.scan_loading import annotated_head, check_landmarks, in_head_axes, keypoints_of, texture_for
from facewright.synth.heads.scans import MeshPopulation
from facewright.synth.heads.sidecar import read_sidecar, sidecar_path
from facewright.synth.heads.template import template
from facewright.synth.heads.topology import compact, corresponding_vertices
from facewright.synth.render.mesh import Mesh

TEXTURE_BYTES = 300_000_000  # of all the examples together
MAX_BLENDED_PX = 1024

# The reference points, then the chin, nose and outer lips. The lids and the inner lips depend on the moment of the
# scan, and people disagree about the brows and the jaw's sides.
_STABLE_KEYPOINTS = np.r_[: len(POINT_NAMES), len(POINT_NAMES) + np.r_[8, 28, 29, 31:36, 49:54, 55:60]]


@dataclass(frozen=True, eq=False)
class ShapeModel:
    """A linear model of heads: the `mean`, the `identities` that vary its shape, and the `appearance` to colour it."""

    mean: Head
    identities: NDArray[np.float32]  # (K, V, 3) offsets, each to be weighted by a standard normal draw
    appearance: Anatomy | ColorBlend


def from_examples(examples: MeshPopulation) -> ShapeModel:
    """The normal distribution that has the mean and covariance of the `examples`."""
    if examples.size < 2:
        raise InputError(f"{examples.paths[0]}: a morphable model needs at least two meshes")
    side = min(MAX_BLENDED_PX, math.isqrt(TEXTURE_BYTES // (3 * examples.size)))
    heads = [
        replace(head, mesh=replace(head.mesh, materials=tuple(shrunk(m, side) for m in head.mesh.materials)))
        for head in map(examples.scan, examples.paths)
    ]
    base = max(heads, key=lambda head: len(head.mesh.vertices))  # the one in which the least was welded
    meshes = [mesh for head in heads if (mesh := _renumbered(head, base))]
    if len(meshes) < len(heads):
        return _from_mixed_topologies(heads)
    vertices, identities = _mean_and_deviations([mesh.vertices for mesh in meshes])
    mean = replace(base, mesh=replace(base.mesh, vertices=vertices))
    if any(map(is_colored, meshes)):
        return ShapeModel(mean, identities, ColorBlend(meshes))
    return ShapeModel(mean, identities, _anatomy(mean, np.full(len(mean.mesh.triangles), Tissue.SKIN, np.int32)))


def _from_mixed_topologies(heads: list[Head]) -> ShapeModel:
    """Scans of several topologies are registered to the built-in one, and so get its appearance and its expressions."""
    shapes, ours = [], template()
    for head in heads:
        keypoints, on_mean = (each[_STABLE_KEYPOINTS] for each in keypoints_of(head))
        shapes.append(Registration.fit(head.mesh.vertices, head.mesh.triangles, keypoints, on_mean).vertices)
    vertices, identities = _mean_and_deviations(shapes)
    mesh = Mesh(vertices, ours.triangles, np.zeros((len(ours.triangles), 3, 2), np.float32), (UNCOLORED,))
    mean = Head("mean", mesh, ours.points, landmarks=ours.landmarks, jaw_paths=ours.jaw_paths)
    return ShapeModel(replace(mean, expressions=ours.expressions, eyeballs=anatomy().eyeballs), identities, anatomy())


def _mean_and_deviations(shapes: list[NDArray[np.float32]]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The mean, and offsets that give the shapes' covariance when they are weighted by standard normal draws."""
    mean = np.mean(shapes, axis=0)
    return mean, ((shapes - mean) / math.sqrt(len(shapes) - 1)).astype(np.float32)


def from_layout(layout: Layout) -> ShapeModel:
    """The model in the files that a preset has found, which `layout` lists."""
    preset, path = layout.preset, layout.mean
    sidecar = read_sidecar(sidecar_path(path)) if preset.landmarks is None else None
    file = load_mesh(path, texture_for(path, sidecar) if sidecar else None)
    mesh, tissues = _by_tissue(file.mesh, file.material_names, layout)
    stored = load_vertices(path, file.origin)
    if sidecar is None:
        mean = _landmarked_head(mesh, mesh.triangles[tissues == Tissue.SKIN], stored, layout)
    else:
        mean = annotated_head(path.stem, replace(file, mesh=mesh), sidecar)

    distinct, firsts = np.unique(stored, axis=0, return_index=True)
    numbers = firsts[KDTree(distinct).query(mesh.vertices)[1]]  # of the welded vertices, in the files
    linear = Similarity.fit(mesh.vertices.astype(float), mean.mesh.vertices.astype(float)).linear.astype(np.float32)

    def offsets(other: Path) -> NDArray[np.float32]:
        vertices = load_vertices(other, file.origin)
        if len(vertices) != len(stored):
            raise InputError(f"{other}: it has {len(vertices):,} vertices, but {path.name} has {len(stored):,}")
        return (vertices - stored)[numbers] @ linear.T

    expressions = {name: np.sum([*map(offsets, paths)], axis=0) for name, paths in layout.expressions.items()}
    appearance = ColorBlend([mean.mesh]) if is_colored(mesh) and not preset.materials else _anatomy(mean, tissues)
    mean = replace(
        mean, expressions=expressions, eyeballs=appearance.eyeballs if isinstance(appearance, Anatomy) else {}
    )
    return ShapeModel(mean, np.array([*map(offsets, layout.identities)]), appearance)


def _renumbered(head: Head, base: Head) -> Mesh | None:
    """A head's mesh with the base's triangles, or None if their topologies differ."""
    mesh, order = head.mesh, corresponding_vertices(base.mesh.triangles, head.mesh.triangles)
    if order is None:
        return None
    colors = None if mesh.colors is None else mesh.colors[order]
    return replace(
        mesh, vertices=mesh.vertices[order], triangles=base.mesh.triangles, colors=colors, canonical=base.mesh.canonical
    )


def _by_tissue(mesh: Mesh, names: list[str], layout: Layout) -> tuple[Mesh, NDArray[np.int32]]:
    """The mesh without the materials that the preset drops, and the tissue of each triangle that is left."""
    materials = layout.preset.materials
    if absent := [name for name in materials if name not in names]:
        raise InputError(f"{layout.mean}: it has no material {absent[0]}, only: {', '.join(filter(None, names))}")
    kinds = [materials.get(name, "skin") for name in names]
    if "skin" not in kinds:
        raise InputError(f"{layout.mean}: the preset leaves it no material that is skin")
    ids = np.asarray(mesh.material_ids)
    tissues = np.array([-1 if kind == DROP else Tissue[kind.upper()] for kind in kinds], np.int32)[ids]
    shown = tissues >= 0
    mesh = replace(mesh, triangles=mesh.triangles[shown], uvs=mesh.uvs[shown], material_ids=ids[shown])
    return compact(mesh), tissues[shown]


def _landmarked_head(mesh: Mesh, skin: NDArray[np.int32], stored: NDArray[np.float32], layout: Layout) -> Head:
    """The mean shape as a head, its reference points found from its landmarks."""
    numbers = np.array(layout.preset.landmarks)
    if not 0 <= numbers.min() <= numbers.max() < len(stored):
        raise InputError(f"{layout.mean}: the preset's landmarks must be from 0 to {len(stored) - 1}")
    keypoints = stored[numbers].astype(np.float64)
    check_landmarks(keypoints, layout.mean)
    corners = KDTree(mesh.vertices).query(keypoints)[1].astype(np.int32)
    landmarks = Anchors(corners[:, None].repeat(3, axis=1), np.full((68, 3), 1 / 3))
    align = Similarity.fit(keypoints, mean_landmarks())
    canonical = warp(align(mesh.vertices), align(keypoints), mean_landmarks())
    points, jaw_paths = points_on(canonical, skin), jaw_paths_on(canonical, skin, landmarks)
    mesh = replace(mesh, canonical=canonical)
    return in_head_axes(Head(layout.mean.stem, mesh, points, landmarks=landmarks, jaw_paths=jaw_paths))


def _anatomy(mean: Head, tissues: NDArray[np.int32]) -> Anatomy:
    mesh = mean.mesh
    canonical = register_to_mean(mesh.vertices, mesh.triangles[tissues == Tissue.SKIN], *keypoints_of(mean))
    eyes = np.unique(mesh.triangles[tissues == Tissue.EYE])
    for eye in (eyes[mesh.vertices[eyes, 0] < 0], eyes[mesh.vertices[eyes, 0] >= 0]):
        if len(eye):  # moved whole, since the iris is painted at an eyeball's centre and a warp would skew it
            front = eye[mesh.vertices[eye, 2].argmax()]
            canonical[eye] = mesh.vertices[eye] + canonical[front] - mesh.vertices[front]
    return Anatomy(mesh.triangles, tissues, canonical)
