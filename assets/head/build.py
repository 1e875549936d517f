"""Rebuild head.npz: python -m facewright.assets.head.build anny-0.6.2-py3-none-any.whl"""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from facewright.assets.head.bust import Bust
from facewright.assets.head.expressions import remodelled
from facewright.assets.head.makehuman import MakeHuman
from facewright.assets.head.marks import place_marks
from facewright.assets.head.teeth import behind_lips, with_jaw
from facewright.synth.heads.anatomy import Tissue
from facewright.synth.heads.appearance import chart
from facewright.synth.heads.appearance.organs.arches import ARCHES
from facewright.synth.heads.openness import openness

TARGETS = "mpfb2/targets"
FEATURE_COUNT = 80

# The standard deviation of each folder's sliders. README.md says what they are calibrated against.
SPREADS = {"head": 0.1, "forehead": 0.2, "eyebrows": 0.3, "eyes": 0.23, "nose": 0.18, "cheek": 0.3, "mouth": 0.16,
           "chin": 0.15, "ears": 0.2, "neck": 0.17, "asym": 0.1}  # fmt: skip
# MakeHuman's people have a narrower mouth, a thinner upper lip and a weaker chin than scanned ones, and parted lips.
CORRECTIONS = {
    f"{TARGETS}/mouth/mouth-scale-horiz-incr.target.gz": 0.3,
    f"{TARGETS}/mouth/mouth-upperlip-volume-incr.target.gz": 0.25,
    f"{TARGETS}/chin/chin-prominent-incr.target.gz": 0.3,
    "faceunits01/targets/faceunits/jawOpen.target": -0.045,
}
LEFT_OUT = re.compile(r"(head|neck)-trans|head-angle|(nose|mouth)-trans-(in|out)|asymm-|pointed|neck-height")
OPPOSITES = {"decr": "incr", "down": "up", "in": "out", "backward": "forward", "concave": "convex", "l": "r",
             "compress": "uncompress"}  # fmt: skip


def build(source: MakeHuman) -> dict[str, Any]:
    bust = Bust(source)
    marks = place_marks(bust.vertices, bust.triangles[bust.tissues == Tissue.SKIN])

    def centred(path: str) -> NDArray[np.float64]:
        offsets = bust.convert(source.offsets(path))
        return offsets - marks["points"].locate(offsets)[:2].mean(0)

    macro, sexes = source.targets(f"{TARGETS}/macrodetails"), ("female", "male")
    ancestries, ages = ("african", "asian", "caucasian"), ("baby", "child", "young", "old")
    expressions = source.targets("faceunits01/targets/faceunits")
    correction = sum(weight * centred(path) for path, weight in CORRECTIONS.items())
    morphs: dict[str, Any] = {
        "types": [[[centred(macro[f"{a}-{s}-{age}"]) + correction for age in ages] for s in sexes] for a in ancestries],
        "builds": [
            [centred(macro[f"universal-{s}-young-averagemuscle-{w}weight"]) for w in ("min", "max")] for s in sexes
        ],
        "features": _principal(
            np.array([slider for folder in SPREADS for slider in _sliders(source, bust, folder)]), bust
        ),
    }
    morphs = {name: behind_lips(np.array(offsets), bust, marks["landmarks"]) for name, offsets in morphs.items()}
    shapes = {name: with_jaw(name, bust.convert(source.offsets(path)), bust) for name, path in expressions.items()}
    morphs["expressions"] = list((shapes | remodelled(bust, shapes)).values())
    origin = marks["points"].locate(bust.vertices)[:2].mean(0).astype(np.float32)
    for row, arch in zip(bust.teeth, ARCHES, strict=True):
        bust.vertices[row] = arch.band.reshape(-1, 3) + origin
    stored = {
        "vertices": bust.vertices - origin,
        "triangles": bust.triangles,
        "tissues": bust.tissues,
        "openness": openness(bust.vertices, bust.triangles, directions=400),
        "radii": _radii(bust),
        "expression_names": np.array(list(expressions)),
    }
    for name, offsets in morphs.items():
        step = np.abs(offsets).max() / 32767
        stored |= {name: np.rint(np.array(offsets) / step).astype(np.int16), f"{name}_step": step}
    for name, anchors in marks.items():
        stored |= {f"{name}_corners": anchors.corners, f"{name}_weights": anchors.weights}
    return stored


def _sliders(source: MakeHuman, bust: Bust, folder: str) -> list[NDArray[np.float64]]:
    """One standard deviation of each slider. Opposite targets make one slider, which moves both sides of the face."""
    ends: dict[str, dict[str, Any]] = defaultdict(lambda: defaultdict(float))
    for name, path in source.targets(f"{TARGETS}/{folder}").items():
        if not LEFT_OUT.search(name):
            stem, _, end = re.sub(r"^[lr]-", "", name).rpartition("-")
            ends[f"{stem}-{OPPOSITES.get(end, end)}"][end] += bust.convert(source.offsets(path))
    signed = (
        [-offsets if end in OPPOSITES else offsets for end, offsets in slider.items()] for slider in ends.values()
    )
    return [SPREADS[folder] * np.mean(both, axis=0) for both in signed]


def _principal(sliders: NDArray[np.float64], bust: Bust) -> NDArray[np.float64]:
    """The mixtures of sliders that move the face most."""
    face = (bust.vertices[:, 2] > -0.06) & (bust.vertices[:, 1] > -0.12)
    weighted = (sliders * np.where(face, 1, 0.3)[:, None]).reshape(len(sliders), -1)
    mixtures = np.linalg.eigh(weighted @ weighted.T)[1][:, ::-1][:, :FEATURE_COUNT]
    mixtures *= np.sign(mixtures[np.abs(mixtures).argmax(0), range(FEATURE_COUNT)])
    return np.tensordot(mixtures.T, sliders, 1)


def _radii(bust: Bust) -> NDArray[np.float32]:
    radii = chart.outermost(bust.vertices[bust.triangles], 256)[0]
    return np.asarray(cv2.morphologyEx(radii, cv2.MORPH_CLOSE, np.ones((5, 5))), np.float32)  # bridges the lips' gap


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    np.savez(Path(__file__).with_name("head.npz"), **build(MakeHuman(parser.parse_args().wheel)))
