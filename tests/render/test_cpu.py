from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import Delaunay

from facewright.media.color import encode
from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.light import Light
from facewright.synth.render.mesh import Material, Mesh, Part
from facewright.synth.render.raster import Triangles, rasterise
from facewright.synth.render.transform import Transform
from facewright.synth.render.view import View
from facewright.synth.render.visibility import STATES, visibility
from facewright.synth.scene.effects import Effects

CAMERA = Camera(75, 50, 100.0)
BLACK, WHITE = np.zeros((50, 75, 3), np.uint8), np.full((1, 1, 3), 255, np.uint8)
AMBIENT = [Light("ambient", 1.0)]


def quad(corners, texture=WHITE):
    triangles = np.array([(0, 1, 2), (0, 2, 3)], np.int32)
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)[triangles]
    mesh = Mesh(np.array(corners, np.float32), triangles, uvs, (Material(texture, specular=0),))
    return PlacedMesh(mesh, Transform(np.eye(3), np.zeros(3)))


def wall(half, z, texture=WHITE):
    return quad([(-half, -half, z), (half, -half, z), (half, half, z), (-half, half, z)], texture)


def world(*meshes):
    return World(CAMERA, meshes, np.array([0, 0, 1.0]))


@given(st.integers(0, 10**6), st.booleans())
def test_triangles_that_share_edges_leave_no_gap(seed, on_sample_centres):
    inner = np.random.default_rng(seed).uniform(0, (48, 37), (80, 2))
    points = np.vstack(
        [np.floor(inner) + 0.5 if on_sample_centres else inner, [(-1, -1), (49, -1), (49, 38), (-1, 38)]]
    )
    screen, nearness = (
        np.vstack([points.T, np.ones(len(points))]).astype(np.float32, "C"),
        np.empty((37, 48), np.float32),
    )
    rasterise(screen, 1, Triangles.both_sides(Delaunay(points).simplices.astype(np.int32)), nearness, None)
    assert (nearness == 1).all()


def test_textures_and_depth_follow_the_perspective():
    ramp = encode(np.linspace(0, 1, 64))[None, :, None].repeat(3, 2)
    view = View(world(quad([(-0.2, -1, 0.5), (0.8, -1, 2.5), (0.8, 1, 2.5), (-0.2, 1, 0.5)], ramp)))
    slope = (np.arange(8, 66) + 0.5 - 37.5) / 100
    along = (0.2 + 0.5 * slope) / (1 - 2 * slope)
    assert view.depth[25, 8:66] == pytest.approx(0.5 + 2 * along, rel=1e-4)
    assert view.shade(AMBIENT, BLACK)[25, 8:66, 0] == pytest.approx(encode((64 * along - 0.5) / 63), abs=2)


@given(st.integers(0, 255))
def test_every_colour_survives_white_light(level):
    image = View(world(wall(1, 1, np.full((1, 1, 3), level, np.uint8)))).shade(AMBIENT, BLACK)
    assert (image == level).all()


def test_a_fine_texture_does_not_alias():
    checks = (np.indices((512, 512)).sum(0) % 2 * 255).astype(np.uint8)[..., None].repeat(3, 2)
    assert np.ptp(View(world(wall(0.4, 1, checks))).shade(AMBIENT, BLACK)) <= 1


def test_lamberts_law_and_the_inverse_square():
    view = View(world(wall(1, 1)))
    slanted = view.shade([Light("directional", 0.8, azimuth_deg=60, shadows=True)], BLACK)
    assert slanted == pytest.approx(int(encode(0.4)), abs=1)  # everywhere: no shadow acne
    near = view.shade([Light("point", 0.5, distance_m=0.3)], BLACK)
    assert near[25, [37, 67], 0] == pytest.approx(encode([0.5, 0.5 / 2**1.5]), abs=1)


def test_a_shadow_falls_away_from_the_light():
    image = View(world(wall(1, 1), wall(0.05, 0.8))).shade(
        [Light("directional", 1, azimuth_deg=45, shadows=True)], BLACK
    )
    dark = np.flatnonzero(image[25, :, 0] < encode(0.35)) + 0.5
    assert (dark.min(), dark.max()) == pytest.approx((37.5 - 25, 37.5 - 15), abs=1.6)


def test_what_hides_a_point():
    points = np.array([(0.2, 0, 1), (0.2, 0, 1.1), (0, 0, 1), (0.5, 0, 1), (0, 0, -1)])
    states = visibility(world(wall(1, 1), wall(0.05, 0.8)), 0, points, np.tile([0, 0, -1.0], (5, 1)))
    assert [STATES[state] for state in states] == ["visible", "self", "occluded", "outside", "outside"]


def test_a_triangle_behind_the_camera_is_not_drawn():
    assert not View(world(wall(1, -1))).shade(AMBIENT, BLACK).any()


def labelled(placed, part):
    return replace(placed, mesh=replace(placed.mesh, materials=(replace(placed.mesh.materials[0], part=part),)))


@pytest.mark.parametrize(("z", "owner", "state"), [(0.997, 0, "visible"), (0.98, 0, "self"), (0.997, None, "occluded")])
def test_a_heads_own_teeth_hide_points_as_its_own_mesh_does(z, owner, state):
    scene = world(wall(1, 1), replace(wall(0.05, z), owner=owner))
    assert STATES[visibility(scene, 0, np.array([(0.01, 0, 1)]), np.array([(0, 0, -1.0)]))[0]] == state


def test_only_skin_is_metered():
    helmet = labelled(wall(0.2, 0.9), np.full((1, 1), Part.HAT, np.uint8))
    frame = View(world(wall(1, 1, WHITE // 2), helmet)).frame(AMBIENT)
    assert frame.skin_luminance == pytest.approx(0.21, abs=0.03)


def test_metering_leaves_a_plain_backdrop_alone():
    view, grey, effects = View(world(wall(0.1, 1))), BLACK + 128, Effects(metering=1)
    plain, place = (effects.photograph(view.frame(AMBIENT), grey, CAMERA, [1], kept)[0] for kept in (True, False))
    assert plain[0, 0, 0] == 128 and place[0, 0, 0] < 90
    assert plain[25, 37] == pytest.approx(place[25, 37], abs=1)


def test_a_mipmap_that_another_thread_stored_first_is_not_replaced():
    material = Material(WHITE)
    first = material.mipmap
    assert Material.mipmap.__get__(material) is first  # as a thread does that missed it a moment earlier
