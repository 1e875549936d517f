import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look import Look, Shape
from facewright.synth.heads.morphable import MorphablePopulation
from facewright.synth.heads.registration import Registration, mean_points
from facewright.synth.heads.scans import MeshPopulation
from facewright.synth.heads.template import template

MEAN = template()
SKIN = MEAN.triangles[MEAN.tissues == Tissue.SKIN]
FACE = np.intersect1d(
    SKIN, np.flatnonzero((MEAN.openness > 0.8) & (MEAN.vertices[:, 2] > -0.05) & (MEAN.vertices[:, 1] > -0.11))
)


def person(seed, **shape):
    return BuiltinPopulation().head(0, Look(seed=(seed,), shape=Shape(**shape))).mesh.vertices


def scanned(vertices, behind_m=-1.0):
    """The skin alone, as far back as `behind_m`, on a finer topology."""
    mesh = trimesh.Trimesh(vertices, SKIN[vertices[SKIN, 2].min(axis=1) > behind_m], process=False).subdivide()
    mesh.remove_unreferenced_vertices()
    return mesh


def registered(scan, vertices):
    surface = scan.vertices.astype(np.float32), scan.faces.astype(np.int32)
    return Registration.fit(*surface, MEAN.points.locate(vertices), mean_points())


def distance(a, b):
    return np.linalg.norm(a - b, axis=1).mean()


def test_the_built_in_topology_takes_a_scans_shape():
    vertices = person(3, sex=1, build=1)
    registration = registered(scanned(vertices), vertices)
    found, surface = registration.vertices, KDTree(scanned(vertices).subdivide().vertices)
    assert surface.query(found[FACE])[0].mean() < 0.001 < surface.query(MEAN.vertices[FACE])[0].mean()
    assert distance(found[FACE], vertices[FACE]) < 0.5 * distance(MEAN.vertices[FACE], vertices[FACE])
    assert distance(registration.canonical(vertices)[FACE], MEAN.vertices[FACE]) < 0.003
    assert distance(registration.landmarks(), MEAN.landmarks.locate(vertices)) < 0.003


def test_what_a_scan_lacks_stays_a_head():
    vertices = person(4)
    found = registered(scanned(vertices, behind_m=-0.06), vertices).vertices
    skull = (MEAN.vertices[:, 2] < -0.1) & (MEAN.vertices[:, 1] > -0.1)
    assert distance(found[skull], vertices[skull]) < 0.015


def test_a_sidecar_of_14_points_is_enough_for_landmarks(head_files):
    vertices = person(5, age=10)
    scanned(vertices).export(head_files.folder / "a.ply")
    head_files.sidecar("a", vertices)
    head = MeshPopulation(head_files.folder).head(0, Look())
    in_file = trimesh.load(head_files.folder / "a.ply", process=False).vertices
    assert len(in_file) == len(head.mesh.vertices)
    assert distance(head.landmarks.locate(in_file), MEAN.landmarks.locate(vertices)) < 0.003
    assert head.jaw_paths is not None


def test_scans_of_several_topologies_make_a_morphable_model(head_files):
    people = {"a": person(6, build=0, sex=0), "b": person(6, build=1, sex=1)}
    for (name, vertices), behind_m in zip(people.items(), (-1, -0.12), strict=True):
        scanned(vertices, behind_m).export(head_files.folder / f"{name}.ply")
        head_files.sidecar(name, vertices)
    model = MorphablePopulation(head_files.folder)
    heads = [model.head(0, Look(seed=(seed,))) for seed in range(12)]
    assert np.array_equal(heads[0].mesh.triangles, MEAN.triangles) and "jawOpen" in heads[0].expressions

    def jaw_width(vertices):
        landmarks, points = MEAN.landmarks.locate(vertices), MEAN.points.locate(vertices)
        return np.linalg.norm(landmarks[4] - landmarks[12]) / np.linalg.norm(points - points.mean(axis=0))

    a, b = map(jaw_width, people.values())
    drawn = [(a + b) / 2 + (head.identity[1] - head.identity[0]) * (b - a) / 2 for head in heads]
    assert np.ptp(drawn) > 0.05 * a
    assert [jaw_width(head.mesh.vertices) for head in heads] == pytest.approx(drawn, abs=0.3 * np.ptp(drawn))
