import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from facewright.synth.heads.template import template
from facewright.synth.heads.topology import corresponding_vertices, weld
from facewright.synth.heads.winding import face_outwards
from facewright.synth.render.mesh import Mesh

BALL = trimesh.creation.icosphere(2)


def mesh_of(vertices, triangles):
    """Each corner's texture coordinates are its x and y."""
    vertices, triangles = np.float32(vertices), np.ascontiguousarray(triangles, np.int32)
    return Mesh(vertices, triangles, vertices[triangles, :2], ())


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from([-0.0, 0.0, 1.0, 1e-30])] * 3), min_size=1, max_size=40))
def test_welding_joins_just_the_equal_vertices(corners):
    mesh = mesh_of(corners * 3, np.arange(3 * len(corners)).reshape(-1, 3))
    welded = weld(mesh)
    assert np.array_equal(welded.vertices[welded.triangles], mesh.vertices[mesh.triangles])
    assert len(welded.vertices) == len(set(corners))


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.8, 1])
@pytest.mark.parametrize("lowest_z", [-1, 0], ids=["closed", "open"])
def test_triangles_wound_either_way_end_up_facing_outwards(share, lowest_z):
    right = BALL.faces[BALL.triangles_center[:, 2] > lowest_z]
    turned = np.random.default_rng(0).random((len(right), 1)) < share
    mesh = face_outwards(mesh_of(BALL.vertices, np.where(turned, right[:, ::-1], right)))
    assert np.array_equal(mesh.triangles, right)
    assert np.array_equal(mesh.uvs, mesh.vertices[right, :2])


def test_an_inverted_solid_beside_a_larger_one_is_turned_alone():
    vertices, small = np.vstack([BALL.vertices, BALL.vertices / 4 + 2]), BALL.faces + len(BALL.vertices)
    mesh = face_outwards(mesh_of(vertices, np.vstack([BALL.faces, small[:, ::-1]])))
    assert np.array_equal(mesh.triangles, np.vstack([BALL.faces, small]))


def test_the_hollows_of_a_head_keep_their_winding():
    mesh = mesh_of(template().vertices, template().triangles)
    assert face_outwards(mesh) is mesh


def test_vertices_correspond_though_a_quad_is_cut_along_its_other_diagonal():
    corners = np.arange(100, dtype=np.int32).reshape(10, 10)[:-1, :-1].reshape(-1, 1)
    ours = (corners + np.int32([0, 1, 11, 0, 11, 10])).reshape(-1, 3)
    theirs = ours.copy()
    theirs[80:82] = corners[40] + [[0, 1, 10], [1, 11, 10]]
    numbers = np.random.default_rng(0).permutation(100).astype(np.int32)
    assert np.array_equal(corresponding_vertices(ours, numbers[theirs]), numbers)
    assert corresponding_vertices(ours, np.random.default_rng(0).permutation(ours)) is None
