"""The two back ends draw the same picture."""

import gc
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import binary_erosion, center_of_mass
from scipy.spatial.transform import Rotation

from facewright.config.backends import build_backend
from facewright.core.errors import InputError
from facewright.media.color import LINEAR_FROM_BYTE, encode
from facewright.synth.heads.builtin import BuiltinPopulation
from facewright.synth.heads.look import Glasses, Hair, Look
from facewright.synth.render.camera import Camera
from facewright.synth.render.interface import PlacedMesh, World
from facewright.synth.render.light import Light
from facewright.synth.render.mesh import Material, Mesh
from facewright.synth.render.opengl import PyrenderBackend
from facewright.synth.render.transform import Transform
from facewright.synth.render.view import View

WIDE, TALL = Camera(150, 110, 260.0), Camera(101, 139, 240.0)
FOCUS = np.array([0.015, -0.01, 0.6])
WHITE = Material(np.full((1, 1, 3), 255, np.uint8), specular=0)
FLAT = [Light("ambient", 1.0)]


def renderer_of(name):
    try:
        return build_backend(name).create_renderer()
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def both():
    return renderer_of("cpu"), renderer_of("pyrender")


@pytest.fixture(params=["cpu", "pyrender"])
def either(request):
    return renderer_of(request.param)


def lopsided_ball(specular=0.0):
    """A lopsided ball with a nose, two materials, a texture seam, vertex colours and openness."""
    ball = trimesh.creation.icosphere(4)
    unit, triangles = np.array(ball.vertices), np.array(ball.faces, np.int32)
    nose = np.exp(-np.sum((unit - (0.1, 0.1, 1)) ** 2, axis=1) / 0.04)
    vertices = unit * (0.07, 0.09, 0.08) * (1 + 0.6 * nose + 0.08 * np.sin(4 * unit[:, 0] + 3 * unit[:, 1]))[:, None]
    uvs = unit[triangles][..., :2] * (0.4, -0.4) + 0.5
    uvs[unit[triangles][..., 0].mean(axis=1) > 0.4] += 1.1
    y, x = np.mgrid[:50, :75] * 2 * np.pi
    waves = np.dstack([np.sin(x / 75), np.cos(y / 50), np.sin(x / 75 + y / 25), np.cos(x / 75)])
    texture = (170 + 70 * waves).astype(np.uint8)
    materials = (
        Material(texture, specular=specular),
        Material(texture[::-1, :, :3].copy(), specular=specular, roughness=0.4),
    )
    return Mesh(
        vertices.astype(np.float32),
        triangles,
        uvs.astype(np.float32),
        materials,
        material_ids=(unit[triangles][..., 1].mean(axis=1) < -0.4).astype(np.int32),
        colors=(0.8 + 0.2 * unit).astype(np.float32),
        openness=(0.7 + 0.3 * unit[:, 1]).astype(np.float32),
    )


def card(corners, material=WHITE):
    triangles = np.array([[0, 1, 2], [0, 2, 3]], np.int32)
    return Mesh(np.array(corners, np.float32), triangles, np.zeros((2, 3, 2), np.float32), (material,))


def facing(mesh, yaw_deg=20.0, pitch_deg=-10.0, shift=(0, 0, 0)):
    turn = Rotation.from_euler("yx", [yaw_deg, pitch_deg], degrees=True).as_matrix()
    return PlacedMesh(mesh, Transform(np.diag([1.0, -1, -1]) @ turn, FOCUS + shift))


def draw(renderer, world, lights, level=0):
    background = np.full((world.camera.height, world.camera.width, 3), level, np.uint8)
    return View(world, renderer).shade(lights, background).astype(int)


def depth(renderer, world):
    nearness = View(replace(world, antialias=False), renderer).frame([]).nearness[:, : world.camera.width]
    return np.divide(1, nearness, out=np.zeros_like(nearness), where=nearness > 0)


def gap(both, world, lights):
    """The difference in grey levels at each pixel well inside the silhouette."""
    inside = binary_erosion(View(world).depth > 0, iterations=2)
    one, other = (draw(renderer, world, lights)[inside] for renderer in both)
    assert one.std() > 10
    return np.abs(one - other).max(axis=1)


LUMP = lopsided_ball()


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.sampled_from([WIDE, TALL]), st.floats(-180, 180), st.floats(-60, 60), st.floats(-0.12, 0.12))
def test_silhouettes_and_depth(both, camera, yaw_deg, pitch_deg, shift):
    world = World(camera, (facing(LUMP, yaw_deg, pitch_deg, (shift, 0, 0)), facing(LUMP, shift=(0, 0.1, 0.2))), FOCUS)
    one, other = (depth(renderer, world) for renderer in both)
    assert other.dtype == np.float32
    assert np.sum((one > 0) != (other > 0)) <= 4
    assert np.quantile(np.abs(one - other)[one > 0], 0.995) < 1e-4


@pytest.mark.parametrize("antialias", [False, True])
@pytest.mark.parametrize(
    "light",
    [
        Light("ambient", 0.9, (1.0, 0.8, 0.6)),
        Light("sky", 1.0, (0.7, 0.8, 1.0), -30, 60),
        Light("directional", 1.0, (1.0, 0.9, 0.8), 35, 25),
        Light("point", 0.8, (0.9, 1.0, 0.8), -40, -20, 0.35),
    ],
    ids=lambda light: light.kind,
)
def test_diffuse_shading(both, light, antialias):
    difference = gap(both, World(WIDE, (facing(LUMP),), FOCUS, antialias), [light])
    assert difference.mean() < 1.5
    assert np.quantile(difference, 0.95) <= 3


def test_highlights(both):
    lights = [Light("directional", 0.6, azimuth_deg=-25), Light("point", 0.3, azimuth_deg=50), Light("sky", 0.3)]
    matte, shiny = (World(TALL, (facing(mesh),), FOCUS, False) for mesh in (LUMP, lopsided_ball(specular=0.2)))
    assert (draw(both[1], shiny, lights) - draw(both[1], matte, lights)).max() > 30
    assert np.quantile(gap(both, shiny, lights), 0.99) <= 3


@pytest.mark.parametrize("kind", ["directional", "point"])
@pytest.mark.parametrize(("azimuth_deg", "elevation_deg"), [(50, 10), (-20, 70)])
def test_cast_shadows(both, kind, azimuth_deg, elevation_deg):
    wall = card([(-0.16, -0.13, -0.03), (0.16, -0.13, -0.03), (0.16, 0.13, -0.03), (-0.16, 0.13, -0.03)])
    world = World(WIDE, (facing(replace(LUMP, openness=None), 0, 0), facing(wall, 0, 0)), FOCUS)
    light = Light(kind, 1.0, azimuth_deg=azimuth_deg, elevation_deg=elevation_deg, distance_m=0.5)
    shadows = []
    for renderer in both:
        lit, shaded = (draw(renderer, world, [replace(light, shadows=on)]).sum(axis=2) for on in (False, True))
        shadows.append((lit > 120) & (shaded < 0.7 * lit))
    assert shadows[0].sum() > 500
    assert np.logical_and(*shadows).sum() / np.logical_or(*shadows).sum() > 0.9


def test_each_light_has_its_own_shadow(both):
    red = Light("directional", 1.0, (1, 0, 0), 60, shadows=True)
    green = Light("point", 1.0, (0, 1, 0), -60, shadows=True)
    blue = Light("directional", 1.0, (0, 0, 1), 0, 60)
    world = World(TALL, (facing(LUMP),), FOCUS)
    apart = sum(draw(both[1], world, [light]) for light in (red, green, blue))
    assert np.abs(draw(both[1], world, [blue, green, red]) - apart).max() <= 1


@pytest.fixture(scope="module")
def head():
    return BuiltinPopulation().head(0, Look(hair=Hair(chance=1), glasses=Glasses(chance=1)))


def test_a_dressed_head_under_every_kind_of_light(both, head):
    key = Light("directional", 0.8, azimuth_deg=50, elevation_deg=25, shadows=True)
    lights = [key, Light("ambient", 0.1), Light("sky", 0.3, elevation_deg=80), Light("point", 0.2, azimuth_deg=-60)]
    world = World(Camera(200, 260, 480.0), tuple(facing(mesh) for mesh in (head.mesh, *head.attire)), FOCUS)
    difference = gap(both, world, lights)
    assert np.median(difference) <= 1
    assert difference.mean() < 3


@pytest.mark.parametrize("name", ["nose_bridge", "nose", "right_eyebrow", "left_cheek", "right_cheek"])
@pytest.mark.parametrize("antialias", [False, True])
def test_a_mark_painted_at_a_point_lands_on_its_pixel(either, head, name, antialias):
    index, mesh = head.point_names.index(name), head.mesh
    triangle = np.flatnonzero((mesh.triangles == head.points.corners[index]).all(axis=1))[0]
    u, v = head.points.weights[index] @ mesh.uvs[triangle]
    y, x = (np.mgrid[:768, :768] + 0.5) / 768
    mark = encode(np.exp(-((x - u) ** 2 + (y - v) ** 2) / 0.0025**2))
    materials = [replace(WHITE, texture=0 * WHITE.texture)] * len(mesh.materials)
    materials[mesh.material_ids[triangle]] = replace(WHITE, texture=np.dstack([mark] * 3))
    placed = facing(replace(mesh, materials=tuple(materials), colors=None, openness=None), 12, 5)
    camera = Camera(230, 170, 640.0)

    light = LINEAR_FROM_BYTE[draw(either, World(camera, (placed,), FOCUS, antialias), FLAT)[..., 0]]
    expected = camera.project(placed.camera_from_mesh(head.points.locate(mesh.vertices)[index]))
    assert np.linalg.norm(np.add(center_of_mass(light)[::-1], 0.5) - expected) < 0.2


def test_an_edge_is_mixed_with_the_background_in_linear_light(either):
    edge = 0.5 / WIDE.focal_px * 0.6  # halfway across a pixel
    half = card([(edge, -1, 0.6), (edge, 1, 0.6), (1, 1, 0.6), (1, -1, 0.6)])
    world = World(WIDE, (PlacedMesh(half, Transform(np.eye(3), np.zeros(3))),), FOCUS)
    row = draw(either, world, FLAT, level=int(encode(0.1)))[40, 74:77, 0]
    assert np.abs(row - encode([0.1, 0.55, 1])).max() <= 1


@pytest.mark.parametrize(("two_sided", "yaw_deg", "level"), [(True, 180, 255), (False, 180, 0), (False, 0, 255)])
def test_back_faces(either, two_sided, yaw_deg, level):
    mesh = card([(-0.1, -0.1, 0), (0.1, -0.1, 0), (0.1, 0.1, 0), (-0.1, 0.1, 0)], replace(WHITE, two_sided=two_sided))
    world = World(WIDE, (facing(mesh, yaw_deg, 0),), FOCUS)
    assert draw(either, world, [Light("directional", 1.0, shadows=True)])[55, 75, 0] == level
    assert (depth(either, world)[55, 75] > 0) == (level > 0)


def test_an_empty_world_shows_the_background(either):
    world = World(TALL, (), FOCUS)
    assert (draw(either, world, [Light("point", 1.0, shadows=True)], level=77) == 77).all()
    assert not depth(either, world).any()


def test_a_used_renderer_draws_what_a_new_one_does(both):
    lights = [Light("directional", 0.8, azimuth_deg=40, shadows=True), Light("ambient", 0.2)]
    draw(both[1], World(WIDE, (facing(LUMP), facing(LUMP, shift=(0.1, 0, 0.1))), FOCUS), lights)
    world = World(TALL, (facing(LUMP),), FOCUS)
    expected = draw(PyrenderBackend().create_renderer(), world, lights)
    gc.collect()  # ending one renderer must leave the other whole
    assert np.array_equal(draw(both[1], world, lights), expected)


@pytest.mark.parametrize(
    ("breakage", "advice"),
    [
        ("import sys; sys.modules['pyrender'] = None", "facewright[pyrender]"),
        ("import os; os.environ['EGL_DEVICE_ID'] = '99'", "libegl1"),
    ],
)
def test_a_missing_piece_is_named(both, breakage, advice):
    script = (
        f"{breakage}\nfrom facewright.synth.render.opengl import PyrenderBackend\nPyrenderBackend().create_renderer()"
    )
    last = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.splitlines()[-1]
    assert "InputError" in last
    assert advice in last
