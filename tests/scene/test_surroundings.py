import math

import cv2
import numpy as np
import OpenEXR
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facewright
from facewright.core.errors import InputError
from facewright.core.streams import stream
from facewright.media.color import LINEAR_FROM_BYTE
from facewright.media.hdr import read_panorama
from facewright.synth.render.camera import Camera
from facewright.synth.render.environment import directions
from facewright.synth.scene.background import Backdrop, Background, BackgroundPhotos
from facewright.synth.scene.lighting import SKY_ON_FACE, Lighting
from facewright.synth.scene.surroundings.panels import PANEL_SIZE, draw_panels
from facewright.synth.scene.surroundings.panorama import LUMINANCE, Panorama
from facewright.synth.scene.surroundings.places import KINDS, Place, builtin_panoramas
from facewright.synth.scene.surroundings.sprites import Atlas, atlas
from facewright.synth.scene.surroundings.stage import Stage

STILL = "pose=frontal", "camera=fixed", "effects=none", "occluders=none", "hair=none", "hats=none", "glasses=none"


def sunny(longitude_deg=40, elevation_deg=30, size_deg=10, strength=3.0, rows=128):
    """A sky of radiance 1 with a disc that gives a surface `strength` times as much."""
    turn, rise = math.radians(longitude_deg), math.radians(elevation_deg)
    sun = np.array([math.sin(turn) * math.cos(rise), -math.sin(rise), math.cos(turn) * math.cos(rise)])
    disc = directions(rows) @ sun > math.cos(math.radians(size_deg / 2))
    return np.dstack([1 + disc * strength / math.sin(math.radians(size_deg / 2)) ** 2] * 3).astype(np.float32)


def write(path, radiance, dtype=np.float32):
    if path.suffix == ".hdr":
        cv2.imwrite(str(path), radiance[..., ::-1])
    else:
        channels = radiance if isinstance(radiance, dict) else {"RGB": radiance.astype(dtype)}
        OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION}, channels).write(str(path))
    return path


def lit_by(panorama, **keys):
    return Lighting(**keys).illumination(Backdrop("test", panorama, lambda _: None), stream("lamps"))


@pytest.mark.parametrize("name", ["map.hdr", "map.exr"])
def test_both_formats_give_linear_rgb(tmp_path, name):
    radiance = sunny(rows=16) * np.array([4, 2, 1], np.float32)
    assert read_panorama(write(tmp_path / name, radiance)) == pytest.approx(radiance, rel=0.02)


def test_exr_files_as_programs_save_them(tmp_path):
    plane = np.full((4, 8), 2, np.float32)
    assert (read_panorama(write(tmp_path / "grey.exr", {"Y": plane})) == 2).all()
    layer = {f"Combined.{name}": plane * k for k, name in enumerate("RGBA", 1)}
    assert (read_panorama(write(tmp_path / "layer.exr", layer)) == (2, 4, 6)).all()
    flawed = np.ones((4, 8, 3))
    flawed[0, 0], flawed[0, 1] = np.inf, -0.5
    assert read_panorama(write(tmp_path / "half.exr", flawed, np.float16))[0, :3, 0].tolist() == [65504, 0, 1]


@pytest.mark.parametrize(
    ("value", "cause"),
    [(np.nan, "NaN"), (np.inf, "over the limit"), (1e20, "over the limit"), (-1e4, "negative"), (-np.inf, "negative")],
)
def test_bad_values_are_named(tmp_path, value, cause):
    radiance = np.ones((4, 8, 3))
    radiance[1, 1] = value
    with pytest.raises(InputError, match=rf"bad\.exr: .*{cause}"):
        read_panorama(write(tmp_path / "bad.exr", radiance))


@pytest.mark.parametrize("suffix", [".hdr", ".exr"])
def test_bad_files_are_named(tmp_path, suffix, capfd):
    path, grain = tmp_path / f"bad{suffix}", stream("grain").random((32, 64, 3), np.float32)
    whole = write(path, grain).read_bytes()
    for contents, cause in (b"", "empty"), (b"words", "not a Radiance"), (whole[:-900], "cut"), (whole[:20], "damaged"):
        path.write_bytes(contents)
        with pytest.raises(InputError, match=f"bad.*{cause}"):
            read_panorama(path)
    assert suffix == ".exr" or not capfd.readouterr().err
    for radiance, cause in (grain[:, :32], "32 × 32"), (grain * 0, "black"):
        with pytest.raises(InputError, match=f"bad.*{cause}"):
            read_panorama(write(path, radiance))


def test_a_vast_map_is_refused_by_its_header(tmp_path):
    (path := tmp_path / "vast.hdr").write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8192 +X 16384\n")
    with pytest.raises(InputError, match="16384 pixels wide"):
        read_panorama(path)


def test_a_bad_map_is_found_before_anything_is_written(tmp_path, refusal):
    overrides = "render", f"out={tmp_path / 'set'}", "count=1", f"background.environments={tmp_path}"
    assert "holds no .hdr or .exr" in refusal(*overrides)
    (tmp_path / "bad.hdr").write_text("words")
    assert "bad.hdr" in refusal(*overrides)
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize(("longitude_deg", "elevation_deg", "size_deg"), [(40, 30, 8), (179, 10, 20), (-100, 60, 30)])
def test_the_source_is_found_and_taken_out(longitude_deg, elevation_deg, size_deg):
    panorama = Panorama.of("sun", 50 * sunny(longitude_deg, elevation_deg, size_deg))
    source = panorama.source
    assert (source.longitude_deg, source.elevation_deg) == pytest.approx((longitude_deg, elevation_deg), abs=1)
    assert (source.size_deg, source.strength) == pytest.approx((size_deg, 3), rel=0.12)
    assert panorama.soft.radiance.max() < 4


@pytest.mark.parametrize("lamp", [0, 1e9])
def test_even_maps_and_lone_lamps_give_finite_light(lamp):
    radiance = np.full((16, 32, 3), (0, 0, 0 if lamp else 1e-30), np.float32)
    radiance[14, 3, 0] = lamp
    lights, environment = lit_by(Panorama.of("odd", radiance), sky=1, tint=0.2, from_environment=True)
    assert np.isfinite(environment.harmonics).all() and 0 <= lights[0].intensity < 2


@given(st.sampled_from(sorted(builtin_panoramas())), st.floats(-180, 180), st.floats(0.1, 2))
def test_the_light_keys_hold_in_every_place(name, azimuth_deg, sky):
    panorama = builtin_panoramas()[name]
    keys = {"azimuth_deg": azimuth_deg, "elevation_deg": 12, "intensity": 0.6}
    (key, ambient, soft), environment = lit_by(panorama, **keys, ambient=0.1, sky=sky)
    assert {name: getattr(key, name) for name in keys} == keys and (ambient.intensity, soft.intensity) == (0.1, sky)
    assert key.color == (1, 1, 1) and key.size_deg == panorama.source.size_deg
    turn = math.radians(panorama.source.longitude_deg)
    level = environment.camera_from_map @ (math.sin(turn), 0, math.cos(turn))
    assert level[::2] * math.cos(math.radians(12)) == pytest.approx(key.direction[::2], abs=1e-6)
    front = environment.harmonics @ (0, 0, -1, 1) @ (0, 0, -1, 1)
    assert 0.3 < front @ LUMINANCE / (SKY_ON_FACE * sky) < 1.5


def test_an_even_map_lights_as_the_sky_does_and_no_sky_is_no_light():
    even = Panorama.of("even", np.full((16, 32, 3), (9, 8, 7), np.float32))
    assert lit_by(even, sky=0.5)[1].harmonics @ (0, 0, -1, 1) @ (0, 0, -1, 1) == pytest.approx([0.35] * 3, rel=0.01)
    assert lit_by(even, sky=0)[1] is None


def test_the_map_can_decide_the_key_light():
    (key, _, sky), _ = lit_by(Panorama.of("sun", sunny()), intensity=0.65, sky=0.5, from_environment=True)
    assert (key.elevation_deg, key.intensity, SKY_ON_FACE * sky.intensity) == pytest.approx((30, 0.75, 0.25), rel=0.05)
    assert lit_by(Panorama.of("sun", sunny()), size_deg=33)[0][0].size_deg == 33


def test_the_face_and_the_background_show_the_same_map(tmp_path):
    radiance = sunny(0, 10)  # with the light at azimuth 0, the camera faces the map's edge
    radiance[:, 1:120] *= (3, 1, 1)
    radiance[:, 136:] *= (1, 1, 3)
    own = f"background.environments={write(tmp_path / 'halves.exr', radiance)}", "labels.maps=[segmentation,normals]"
    keys = "light.intensity=0", "light.ambient=0", "light.sky=1", "light.extra_count=0", "light.azimuth_deg=0"
    sample = facewright.faces("count=1", *STILL, *own, *keys)[0]
    redness, skin = np.log1p(sample["image"].astype(float)) @ (1, 0, -1), sample["segmentation"] == 1
    assert sample["surroundings"]["environment"] == "halves.exr" and abs(sample["surroundings"]["heading_deg"]) > 179
    assert redness[2, -3] > 0.3 > -0.3 > redness[2, 2]
    right, left = (redness[skin & (side * sample["normals"][..., 0] > 0.6)].mean() for side in (1, -1))
    assert right > left + 0.3


def test_a_backlit_view_shows_the_source_where_the_key_light_is(tmp_path):
    photos = BackgroundPhotos.of([], {"sun": write(tmp_path / "sun.hdr", sunny(-70, 8, 4, rows=256))})
    backdrop, camera = Background("procedural").backdrop(Camera(96, 64, 80), photos, stream("a")), Camera(96, 64, 80)
    (key, *_), _ = Lighting(azimuth_deg=165, from_environment=True).illumination(backdrop, stream("b"))
    rows, columns = np.nonzero(backdrop.picture(key)[..., 0] > 240)
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx(camera.project(key.direction), abs=1)


def test_a_map_that_would_show_a_face_is_left_out(tmp_path, caplog):
    portrait = facewright.faces("count=1", *STILL, "light=plain", "background=none", "shape.age=30", "skin.tone=0.3")[0]
    radiance = np.full((256, 512, 3), 0.2, np.float32)
    radiance[64:192, :128] = LINEAR_FROM_BYTE[portrait["image"]]
    write(tmp_path / "person.hdr", np.roll(radiance, -64, axis=1))
    write(tmp_path / "sky.hdr", sunny())
    own = f"background.environments={tmp_path}"
    assert [each.name for each in facewright.faces(own).photos.maps] == ["sky.hdr"] and "person.hdr" in caplog.text
    assert len(facewright.faces(own, "background=none").photos.maps) == 2
    with pytest.raises(InputError, match="every map seems to show a face"):
        facewright.faces(f"{own}/person.hdr")


def test_the_fingerprint_follows_a_maps_contents(tmp_path):
    def fingerprint(radiance):
        return facewright.faces(f"background.environments={write(tmp_path / 'a.hdr', radiance)}").fingerprint

    assert fingerprint(sunny()) == fingerprint(sunny()) != fingerprint(sunny(41))


def test_a_light_sweep_keeps_the_built_in_place():
    first, second = facewright.faces(*STILL, "crowd.faces=0", "light.azimuth_deg=[-40,40]", "count=2")
    assert first["surroundings"] | {"heading_deg": 0} == second["surroundings"] | {"heading_deg": 0}
    turned = (second["surroundings"]["heading_deg"] - first["surroundings"]["heading_deg"]) % 360
    assert turned in (pytest.approx(80), pytest.approx(280))


def place_of(name, light, seed=0):
    return Place(next(kind for kind in KINDS if kind.name == name), builtin_panoramas()[light], seed)


@pytest.mark.parametrize("seed", range(3))
def test_a_wall_is_brighter_towards_the_light(seed):
    place = place_of("house_wall", "courtyard", seed)
    left, right = (place.picture(64, 64, 0, place.light.source.longitude_deg + turn) / 1.0 for turn in (90, -90))
    assert (right - left)[:, 48:].mean() > (right - left)[:, :16].mean() + 3


def test_a_built_in_view_turns_with_its_map():
    place = place_of("panorama", "sunrise_field")
    towards = place.light.source.longitude_deg
    for turn, is_right in ((-12, True), (12, False)):
        brightness = place.picture(64, 64, 0, towards + turn).mean((0, 2))
        assert (brightness.argmax() > 32) == is_right


def test_a_panel_lands_where_the_camera_sees_it():
    stage, image, sprites = Stage(3, 0.75, "", 0, 0), np.empty((75, 100, 3), np.float32), atlas(2)
    stage.frame(4, 4)
    stage.hang(blank := stage.sprite("blank"), 0.3, stage.middle_m, 1, 0.5, (1, 0.5, 0))
    sprites.load([blank.number])
    matrix, panels = stage.projection(100, 75), np.array(stage.panels, float).reshape(-1, PANEL_SIZE)
    draw_panels(panels, matrix, sprites.texels, sprites.levels, (1.0, 1.0, 1.0), image)
    corners = [
        matrix @ (x, stage.middle_m + y, 0, 1) for x, y in [(-0.2, -0.25), (0.8, -0.25), (0.8, 0.25), (-0.2, 0.25)]
    ]
    outline = cv2.moments(np.array([corner[:2] / corner[2] for corner in corners], np.float32))
    drawn = cv2.moments(np.sqrt(image[..., 0]) / 255)
    assert drawn["m00"] == pytest.approx(outline["m00"], rel=0.01)
    assert [drawn[m] / drawn["m00"] + 0.5 for m in ("m10", "m01")] == pytest.approx(
        [outline[m] / outline["m00"] for m in ("m10", "m01")], abs=0.05
    )
    assert np.sqrt(image.max((0, 1))) == pytest.approx((255, 127.5, 0), abs=0.1)


def test_a_sprite_is_the_same_whatever_was_loaded_before():
    alone, crowded = Atlas(2), Atlas(2)
    alone.load([5])
    crowded.load([6, 5, 4])
    count, first = alone.levels[5, :, 1:].prod(axis=1).sum(), crowded.levels[5, 0, 0]
    assert alone.texels[:count].any() and (alone.texels[:count] == crowded.texels[first : first + count]).all()
    assert not alone.texels[count:].any()


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_every_kind_of_place_fills_any_picture_in_many_ways(kind):
    for width, height in (64, 64), (128, 8), (9, 128):
        places = [Place(kind, builtin_panoramas()[name], seed) for seed, name in enumerate(kind.maps * 2)]
        pictures = np.array([place.picture(width, height, 0) for place in places])
        assert pictures.shape[1:] == (height, width, 3) and len(np.unique(pictures, axis=0)) == len(places)
        assert (pictures.max(axis=3) == 0).mean() < 0.01


def test_blur_and_size_leave_the_place_as_it_is():
    place = Place(KINDS[0], builtin_panoramas()["apartment"], 1)
    sharp, blurred, large = place.picture(128, 128, 0), place.picture(128, 128, 0.05), place.picture(512, 512, 0)
    detail = [np.abs(cv2.Laplacian(picture, cv2.CV_32F)).mean() for picture in (sharp, blurred)]
    assert detail[1] < detail[0] / 3
    coarse = [
        cv2.resize(picture, (8, 8), interpolation=cv2.INTER_AREA).astype(int) for picture in (sharp, blurred, large)
    ]
    assert np.abs(coarse[0] - coarse[1]).mean() < 10 and np.abs(coarse[0] - coarse[2]).mean() < 4
