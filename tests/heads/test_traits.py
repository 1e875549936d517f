"""The traits that number kinds, and what a look keeps alive or shows."""

import gc
import json
import weakref
from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import binary_fill_holes

import facewright
from facewright.cli import main
from facewright.synth.heads.appearance.body.garments import Garments, pattern_of
from facewright.synth.heads.appearance.body.panel import TRUNK, Fabric
from facewright.synth.heads.appearance.hair.scalp_grid import ear_vertices
from facewright.synth.heads.builtin import anatomy


def test_the_manifest_names_the_kinds_that_traits_number(tmp_path):
    kinds = {"hats": "cap", "glasses": "wire", "masks": "cloth", "earrings": "hoop"}
    keys = [key for group, kind in kinds.items() for key in (f"{group}.chance=1", f"{group}.kind={kind}")]
    keys += "hair.chance=1", "hair.style=bob", "clothes.kind=polo", "headphones=none", "facial_hair=none"
    assert main(["render", f"out={tmp_path / 'out'}", "count=1", *keys]) == 0
    names = json.loads((tmp_path / "out/manifest.json").read_text())["trait_names"]
    traits = facewright.faces(*keys)[0]["faces"][0]["traits"]
    assert {trait: own[int(traits[trait])] for trait, own in names.items()} == {
        "hair_style": "bob",
        "facial_hair_style": "none",
        "clothes": "polo",
        "hat_kind": "cap",
        "glasses_kind": "wire",
        "mask_kind": "cloth",
        "headphones_kind": "none",
        "earrings_kind": "hoop",
    }


def test_hair_does_not_keep_every_anatomy_alive():
    first = replace(anatomy())
    ear_vertices(first)
    first = weakref.ref(first)
    for _ in range(4):
        ear_vertices(replace(anatomy()))
    gc.collect()
    assert first() is None


def test_text_is_mirrored_neither_on_the_chest_nor_on_the_back():
    pattern = pattern_of(Garments("t_shirt"), 1, True, True)[1]
    first = pattern.triangles[:, 0]
    uvs = pattern.uvs_for_text[(pattern.fabrics[first] == Fabric.TOP) & (pattern.places[first, 3] == TRUNK)]
    uvs = uvs[(np.abs(uvs.mean(1) - (0.5, 0.55)) < 0.2).all(1)]  # where text is written
    (du1, dv1), (du2, dv2) = (uvs[:, 1] - uvs[:, 0]).T, (uvs[:, 2] - uvs[:, 0]).T
    assert len(uvs) > 20 and (du1 * dv2 - du2 * dv1 < 0).all()  # counter-clockwise, since v runs down


@pytest.mark.parametrize("kind", ["suit", "blazer", "jacket"])
def test_nothing_shows_through_between_a_shirt_and_its_jacket(kind):
    bare = [f"{group}=none" for group in ("hair", "hats", "masks", "headphones", "earrings", "occluders")]
    keys = "pose=frontal", "camera=fixed", "camera.shift_y=-0.15", "heads.images=1", "labels.maps=[instances]"
    for sample in facewright.faces(*bare, *keys, f"clothes.kind={kind}", "count=6"):
        is_person = sample["instances"][64:] > 0
        assert (binary_fill_holes(is_person) & ~is_person).sum() <= 1


@pytest.mark.parametrize(("prints", "expected"), [(0, 0), (0.01, 1)])
def test_a_jersey_has_a_number_unless_prints_are_off(prints, expected):
    face = facewright.faces("clothes.kind=jersey", f"clothes.prints={prints}")[0]["faces"][0]
    assert face["traits"]["clothes_print"] == expected
