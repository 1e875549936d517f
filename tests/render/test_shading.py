"""Each term of the shading, on shapes for which the right value is known."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from facewright.media.color import LINEAR_FROM_BYTE
from facewright.synth.render.camera import Camera
from facewright.synth.render.environment import Environment, EnvironmentMap, directions
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.lens import Lens
from facewright.synth.render.light import Light
from facewright.synth.render.maps import PixelMaps
from facewright.synth.render.mesh import Material, Mesh
from facewright.synth.render.tone import ToneCurve
from facewright.synth.render.transform import Transform
from facewright.synth.render.view import View
from facewright.synth.render.visibility import STATES, visibility

CAMERA = Camera(160, 120, 800.0)  # a pixel is 1.25 mm at the focus
FOCUS = np.array([0, 0, 1.0])
HERE = Transform(np.eye(3), np.zeros(3))
AMBIENT = [Light("ambient", 1.0)]


def plain(level=255, **more):
    return Material(np.full((1, 1, 3), level, np.uint8), **({"specular": 0} | more))


def quad(corners, material):
    triangles = np.array([(0, 1, 2), (0, 2, 3)], np.int32)
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)[triangles]
    return PlacedMesh(Mesh(np.array(corners, np.float32), triangles, uvs, (material,)), HERE)


def wall(z=1.0, material=None, left=-0.2, right=0.2):
    return quad([(left, -0.2, z), (right, -0.2, z), (right, 0.2, z), (left, 0.2, z)], material or plain())


def ball(material):
    sphere = trimesh.creation.icosphere(4, 0.06)
    uvs = np.zeros((len(sphere.faces), 3, 2), np.float32)
    mesh = Mesh(np.array(sphere.vertices + FOCUS, np.float32), np.array(sphere.faces, np.int32), uvs, (material,))
    return PlacedMesh(mesh, HERE)


def world(*meshes):
    return World(CAMERA, meshes, FOCUS)


def radiance(meshes, lights, environment=None):
    return View(world(*meshes)).frame(lights, environment).pixels[..., :3]


def test_an_even_environment_is_an_ambient_light():
    even = Environment(EnvironmentMap(np.ones((32, 64, 3), np.float32)), np.eye(3), (0.9, 0.6, 0.3))
    shiny = [ball(plain(150, specular=0.04, roughness=0.1))]
    assert radiance(shiny, [], even) == pytest.approx(radiance(shiny, [Light("ambient", 1, even.gain)]), abs=0.01)


@pytest.mark.parametrize("turn", [(0, 0), (90, 0), (200, 40)])
def test_an_environment_lights_and_is_mirrored_from_the_right_side(turn):
    rotation, slope = Rotation.from_euler("yx", turn, degrees=True).as_matrix(), np.diag([0.5, 0.4, 0.3])
    environment = Environment(EnvironmentMap((0.5 + directions(32) @ slope).astype(np.float32)), rotation)
    normals = PixelMaps(world(ball(plain()))).normals()[35:85, 55:105]
    matte = radiance([ball(plain())], [], environment)[35:85, 55:105]
    assert matte == pytest.approx(0.5 + 2 / 3 * normals @ rotation @ slope, abs=0.015)
    mirror = radiance([ball(plain(metallic=1, roughness=0))], [], environment)[35:85, 55:105]
    rays = (0, 0, 1) - 2 * normals[..., 2:] * normals
    assert mirror == pytest.approx(0.5 + rays @ rotation @ slope, abs=0.04)


@pytest.mark.parametrize("size_deg", [0, 30])
@pytest.mark.parametrize("roughness", [0.3, 0.5])
def test_a_highlight_keeps_its_energy(roughness, size_deg):
    """A white metal ball sends a quarter of its disc's light to the camera, as a mirror ball does."""
    image = radiance([ball(plain(metallic=1, roughness=roughness))], [Light("directional", 0.1, size_deg=size_deg)])
    assert image[..., 0].sum() / (0.1 * np.pi * 48**2) == pytest.approx(0.27, abs=0.04)


def test_relief_tilts_the_surface_by_its_slope():
    u = (np.arange(64, dtype=np.float32) + 0.5) / 64
    ramp = plain(relief=np.tile(0.4 * 0.2 * u, (64, 1)))  # it rises by 0.2 towards the right
    for azimuth in (-50, 50):
        found = radiance([wall(material=ramp)], [Light("directional", 1, azimuth_deg=azimuth)])[60, 80, 0]
        assert found == pytest.approx(np.cos(np.radians(azimuth) + np.arctan(0.2)), abs=0.01)


def test_skin_is_red_beyond_the_terminator():
    lights = [Light("directional", 1, azimuth_deg=90)]
    red, green, _ = radiance([ball(plain(scattering=1))], lights)[60, 76]
    assert red > 0.02
    assert red > 3 * green
    assert radiance([ball(plain())], lights)[60, 76, 0] < 0.002


@pytest.mark.parametrize(("gap_m", "size_deg"), [(0.03, 20), (0.06, 20), (0.06, 40)])
def test_a_penumbra_follows_the_source_and_the_blocker(gap_m, size_deg):
    blocker = quad([(0, -1, 1 - gap_m), (1, -1, 1 - gap_m), (1, 1, 1 - gap_m), (0, 1, 1 - gap_m)], plain())
    light = Light("directional", 1, azimuth_deg=30, shadows=True, size_deg=size_deg)
    row = radiance([wall(material=plain(40)), blocker], [light])[40:80, :78, 0].mean(0)
    share = row / row[0]
    width_m = np.sum((share > 0.1) & (share < 0.9)) / 800
    whole_m = 2 * np.tan(np.radians(size_deg / 2)) * gap_m / np.cos(np.radians(30)) ** 2
    assert width_m == pytest.approx(0.69 * whole_m, rel=0.3)  # a disc gives 80% of its light over 69% of its width


@pytest.mark.parametrize("size_deg", [0, 20, 60])
@pytest.mark.parametrize("kind", ["directional", "point"])
def test_a_ball_does_not_shadow_its_lit_side(kind, size_deg):
    light = Light(kind, 1, azimuth_deg=55, elevation_deg=30, size_deg=size_deg)
    free, shadowed = (radiance([ball(plain())], [replace(light, shadows=on)]) for on in (False, True))
    assert np.abs(free - shadowed)[free > 0.3].max() < 0.03


def test_a_corner_is_darker_than_an_open_wall_and_takes_its_colour():
    skin = Material(np.full((1, 1, 3), (220, 160, 130), np.uint8), specular=0)
    side = quad([(0.05, -0.2, 1), (0.08, -0.2, 0.8), (0.08, 0.2, 0.8), (0.05, 0.2, 1)], skin)
    row = radiance([wall(material=skin), side], AMBIENT)[60] / LINEAR_FROM_BYTE[[220, 160, 130]]
    assert row[20] == pytest.approx(1, abs=0.01)
    assert 0.5 < row[117, 2] < row[117, 0] - 0.05 < 0.9


def test_each_of_many_materials_colours_its_own_pixels():
    strips = [wall(1, plain(k), (k - 80) / 800, (k - 79) / 800) for k in range(160)] + [wall(2, plain())] * 200
    assert (View(world(*strips)).shade(AMBIENT, np.zeros((120, 160, 3), np.uint8))[60, :, 0] == range(160)).all()


@pytest.mark.parametrize(("opacity", "state", "depth"), [(0.1, "visible", 1.0), (0.8, "occluded", 0.9)])
def test_a_lens_dims_what_is_behind_it_and_hides_it_only_if_dark(opacity, state, depth):
    scene = world(wall(), wall(0.9, plain(0, opacity=opacity), left=0), wall(1.1, plain(0, opacity=0.4)))
    frame = View(scene).frame(AMBIENT)
    assert frame.pixels[60, [40, 120], 0] == pytest.approx([1, 1 - opacity], abs=0.01)
    assert 1 / frame.nearness[120, 240] == pytest.approx(depth)
    assert View(scene).depth[60, 120] == pytest.approx(depth)
    assert STATES[visibility(scene, 0, np.array([(0.05, 0, 1)]), np.array([(0, 0, -1.0)]))[0]] == state


def test_cut_outs_have_holes_through_any_number_of_layers():
    def card(z, level, solid):
        return wall(z, plain(level, opacity=np.uint8(255) * (np.arange(16)[None] == solid)))

    scene = world(wall(), card(0.98, 100, 6), card(0.96, 50, 8), card(0.94, 0, 10))
    columns = [50, 70, 90, 110, 133]
    assert View(scene).depth[60, columns] == pytest.approx([0.98, 1, 0.96, 1, 0.94])
    points = np.array([((column - 80) / 800, 0, 1) for column in columns])
    assert visibility(scene, 0, points, np.tile([0, 0, -1.0], (5, 1))).tolist() == [2, 0, 2, 0, 2]


def test_alpha_is_the_share_of_a_pixel_that_shows_the_chosen_meshes():
    scene = world(wall(left=-39.5 / 800), wall(0.5, left=0))
    assert View(scene).alpha(np.array([True, False]))[60, [39, 40, 41, 79, 80]] == pytest.approx([0, 0.5, 1, 1, 0])


@given(st.floats(-1, 1), st.floats(0, 1))
def test_a_tone_curve_rises_and_leaves_a_backdrop_as_it_is(contrast, shoulder):
    curve, ramp = ToneCurve(contrast, shoulder), np.arange(256, dtype=np.uint8)[None, :, None].repeat(3, 2)
    nothing = np.zeros((2, 256, 4), np.float32)[:1]
    assert (curve.develop(nothing, ramp) == ramp).all()
    levels = curve.develop(nothing, (ramp / np.float32(64)) ** 2)[0, :, 0].astype(int)
    assert (np.diff(levels) >= 0).all()
    assert (levels[0], levels[-1]) == (0, 255)


def test_a_shoulder_keeps_highlights_and_contrast_deepens_shadows():
    def levels(curve):
        return curve.develop(np.zeros((8, 3, 4), np.float32)[:1], np.float32([[[0.03] * 3, [1] * 3, [1.5] * 3]]))[
            0, :, 0
        ]

    assert levels(ToneCurve()).tolist() == [48, 255, 255]
    assert levels(ToneCurve(shoulder=1))[1] < levels(ToneCurve(shoulder=1))[2] < 250
    assert levels(ToneCurve(contrast=1))[0] < 35


def test_a_lens_blurs_what_is_out_of_focus_and_stops_down_for_a_crowd():
    lens, stripes = Lens.focused(CAMERA, 0.05, [1.0]), np.uint8(255) * (np.arange(80) % 2 == 0)
    striped = Material(stripes[None, :, None].repeat(3, 2), specular=0)
    frame = View(world(wall(1, striped, -0.4, 0), wall(1.3, striped, 0, 0.52))).frame(AMBIENT)
    sharp = frame.pixels.copy()
    blurred = lens.defocus(frame)
    assert blurred[60, 10:60] == pytest.approx(sharp[60, 10:60], abs=1e-3)
    assert blurred[60, 100:150, 0].std() < 0.5 * sharp[60, 100:150, 0].std()
    assert Lens.focused(CAMERA, 0.05, [1.0, 5.0]).blur_px(5.0) == pytest.approx(0.006 * 800 / 5)


def test_near_and_far_things_both_get_sharp_shadows():
    meshes = []
    for z, middle in ((1, -0.05), (20, 0.05)):
        px = z / 800
        meshes += [
            wall(z, None, middle * z - 30 * px, middle * z + 30 * px),
            wall(z - 10 * px, None, middle * z, middle * z + 8 * px),
        ]
    row = radiance(meshes, [Light("directional", 1, azimuth_deg=45, shadows=True)])[60, :, 0]
    for middle in (40, 120):
        assert row[middle + np.array([-15, -6, 20])] == pytest.approx([0.707, 0, 0.707], abs=0.09)  # light bounces
