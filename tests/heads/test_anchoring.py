from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from facewright.core.errors import InputError
from facewright.synth.heads import anchoring
from facewright.synth.heads.anchoring import anchor, with_points
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look import Look
from facewright.synth.heads.template import template


@settings(max_examples=30, derandomize=True, deadline=None)
@given(seed=st.integers(0, 2**32 - 1), unit=st.sampled_from([1e-4, 1.0, 1e4]))
def test_anchors_are_the_nearest_points_in_any_unit(seed, unit):
    rng = np.random.default_rng(seed)
    vertices, positions = rng.normal(size=(30, 3)), rng.normal(size=(8, 3))
    triangles = np.arange(30, dtype=np.int32).reshape(-1, 3)
    expected = trimesh.proximity.closest_point_naive(trimesh.Trimesh(vertices, triangles), positions)[0]
    anchors = anchor(vertices * unit, triangles, positions * unit)
    assert anchors.locate(vertices) == pytest.approx(expected, abs=1e-8)
    assert anchors.weights.min() >= 0
    assert anchors.weights.sum(axis=1) == pytest.approx(1)


def test_triangles_with_no_area():
    vertices = np.array([[0.0, 0, 0], [2, 0, 0], [1, 0, 0]])
    anchors = anchor(vertices, np.array([[0, 0, 0], [0, 1, 2]], np.int32), [[0.5, 1, 0]])
    assert anchors.locate(vertices)[0] == pytest.approx([0.5, 0, 0])


def test_added_points_follow_every_head_and_are_found_once(monkeypatch):
    searches = []
    monkeypatch.setattr(anchoring, "anchor", lambda *inputs: searches.append(1) or anchor(*inputs))
    vertex = template().landmarks.corners[8, 0]
    for index in range(3):
        head = BuiltinPopulation().head(index, Look(seed=(index,)))
        head = with_points(head, {"chin": template().vertices[vertex].tolist()})
        assert head.point_names[14:] == ("chin",)
        assert head.points.locate(head.mesh.vertices)[14] == pytest.approx(head.mesh.vertices[vertex], abs=1e-6)
    assert len(searches) == 1


def test_a_head_without_correspondence_is_refused():
    head = BuiltinPopulation().head(0, Look())
    with pytest.raises(InputError, match="no correspondence"):
        with_points(replace(head, mesh=replace(head.mesh, canonical=None)), {"chin": [0, -0.1, 0]})
