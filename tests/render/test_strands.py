"""Strands: their coverage, depth test, shading and labels, on scenes whose right answers are known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.light import Light
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.mesh import Material, Mesh, Part
from facewright.synth.render.strands.curves import Strands
from facewright.synth.render.transform import Transform
from facewright.synth.render.view import View
from facewright.synth.render.visibility import STATES, visibility

SIDE, PIXEL_M = 48, 0.001  # at a depth of 1 m
AMBIENT = [Light("ambient", 1)]


def line(start, stop, width_px=2.0, depth=1.0, opacity=1.0, albedo=0.5, points=9, **more):
    """One straight strand between two pixel positions."""
    pixels = np.linspace(start, stop, points).T - SIDE / 2
    places = np.vstack([pixels * PIXEL_M * depth, np.full(points, depth)])[:, None]
    ones = np.ones((1, points))
    arrays = places, [0 * ones, 0 * ones, -ones], [albedo * ones] * 3, width_px * PIXEL_M * depth * ones, opacity * ones
    return Strands(*(np.ascontiguousarray(a, np.float32) for a in (*arrays, ones)), Part.HAIR, **{"shine": 0, **more})


def world_of(*strands, wall_depth=2.0):
    """The strands, and a wall that covers the image's left half."""
    corners = np.array([(-1, -1, wall_depth), (0, -1, wall_depth), (0, 1, wall_depth), (-1, 1, wall_depth)], np.float32)
    material = Material(np.full((1, 1, 3), 255, np.uint8), Part.CLOTHES)
    triangles, uvs = np.array([(0, 1, 2), (0, 2, 3)], np.int32), np.zeros((2, 3, 2), np.float32)
    placed = PlacedMesh(Mesh(corners, triangles, uvs, (material,), strands=strands), Transform(np.eye(3), np.zeros(3)))
    return World(Camera(SIDE, SIDE, 1 / PIXEL_M), (placed,), np.array([0, 0, 1.0]))


def radiance(world, lights=AMBIENT):
    return View(world).frame(lights).pixels.copy()


@settings(max_examples=30, deadline=None)
@given(st.floats(0, 2 * np.pi), st.floats(0.05, 3), st.floats(0, 1))
def test_a_strand_covers_its_own_area_at_any_angle_and_width(angle, width_px, offset):
    half, centre = 8 * np.array([np.cos(angle), np.sin(angle)]), np.array([36 + offset, 24 + offset])
    alpha = radiance(world_of(line(centre - half, centre + half, width_px, points=2)))[:, 24:, 3]
    assert alpha.sum() == pytest.approx(16 * width_px, rel=0.01)


def test_strands_are_blended_in_order_by_their_opacity():
    under, over = (line((30, 20), (46, 20), opacity=0.5, albedo=albedo, points=2) for albedo in (0.8, 0.2))
    assert radiance(world_of(under, over))[19, 38] == pytest.approx([0.3, 0.3, 0.3, 0.75], abs=1e-3)


def test_a_surface_hides_the_strands_behind_it_and_not_those_before_it():
    behind, before = line((4, 10), (44, 10), depth=1.1, albedo=0), line((4, 30), (44, 30), depth=0.9, albedo=0)
    pixels = radiance(world_of(behind, before, wall_depth=1))
    assert pixels[10, 10, 0] > 0.5
    assert pixels[30, 10, 0] == pytest.approx(0, abs=0.01)
    assert pixels[[10, 30], 35, 3] == pytest.approx(1, abs=0.01)


def test_strands_past_the_edges_and_behind_the_lens_are_clipped():
    wide, behind = line((-300, 20), (300, 20), points=61), line((30, 30), (40, 30), depth=-1)
    alpha = radiance(world_of(wide, behind))[:, 24:, 3]
    assert alpha[19:21].min() > 0.7
    assert not np.delete(alpha, [19, 20], axis=0).any()


def test_the_highlight_depends_on_the_light_along_the_strand_and_not_across_it():
    world = world_of(line((36, 4), (36, 44), albedo=0, shine=1))

    def shine(**angles):
        return radiance(world, [Light("directional", 1, **angles)])[22, 36, 0]

    assert shine() > 0.05
    assert shine(azimuth_deg=40) > 0.7 * shine()
    assert shine(elevation_deg=60) < 0.15 * shine()


def test_light_passes_through_fair_hair_from_behind():
    world = world_of(line((36, 4), (36, 44)))
    behind, beside = (radiance(world, [Light("directional", 1, azimuth_deg=a)])[22, 36, 0] for a in (175, 125))
    assert behind > 0.08
    assert beside < 0.3 * behind


def test_the_maps_describe_the_strands_that_cover_most_of_a_pixel():
    thick, thin = line((4, 10), (44, 10), 4, albedo=0.216), line((4, 30.5), (44, 30.5), width_px=0.3)
    maps = PixelMaps(world_of(thick, thin, replace(line((4, 40), (44, 40)), part=0)))
    assert maps.segmentation()[[10, 10, 30, 30, 40], [10, 35, 10, 35, 35]].tolist() == [Part.HAIR] * 2 + [
        Part.CLOTHES,
        0,
        0,
    ]
    assert maps.depth()[[10, 10, 30], [10, 35, 10]] == pytest.approx([1, 1, 2], abs=1e-3)
    assert maps.normals()[10, 35].tolist() == [0, 0, -1]
    assert maps.albedo()[10, 35].tolist() == [128] * 3


def test_the_maps_close_narrow_gaps_in_hair_but_not_over_what_is_before_it():
    comb = [line((4, y + 0.5), (44, y + 0.5), 3) for y in range(10, 40, 4)]
    maps = PixelMaps(world_of(*comb, wall_depth=0.9))
    assert (maps.segmentation()[12:36, 26:40] == Part.HAIR).all()
    assert maps.depth()[12:36, 26:40] == pytest.approx(1, abs=1e-3)
    assert (maps.segmentation()[:, :24] == Part.CLOTHES).all()


@pytest.mark.parametrize(
    ("keys", "state"),
    [({}, "occluded"), ({"width_px": 0.3}, "visible"), ({"depth": 1.02}, "visible"), ({"occludes": False}, "visible")],
)
def test_only_thick_hair_in_front_of_a_point_hides_it(keys, state):
    world = world_of(line((30, 24), (46, 24), **{"width_px": 4, "occludes": True, **keys}))
    points, normals = np.array([(0.013, 0, 1.01), (0.013, 0.01, 1.01)]), np.array([(0, 0, -1.0)] * 2)
    assert [STATES[k] for k in visibility(world, 0, points, normals)] == [state, "visible"]


def test_arrays_of_unequal_shapes_are_refused():
    strands = line((0, 0), (9, 9))
    with pytest.raises(ValueError, match="each point"):
        replace(strands, widths=strands.widths[:, 1:])


@pytest.mark.parametrize(("part", "expected"), [(Part.FACIAL_HAIR, 1), (Part.HAIR, 0)])
def test_a_beard_keeps_the_correspondence_of_the_skin_behind_it(part, expected):
    world = world_of(replace(line((10, 5), (10, 40), width_px=4), part=part))
    placed = replace(world.meshes[0], mesh=replace(world.meshes[0].mesh, canonical=np.ones((4, 3), np.float32)))
    assert PixelMaps(replace(world, meshes=(placed,))).correspondence()[20, 10] == pytest.approx([expected] * 3)
