import pickle
from itertools import pairwise

import av
import numpy as np
import orjson
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import facewright
from facewright.synth.scene.motion import Motion, looking_around, movement_at
from facewright.synth.scene.sweep import Sweep

SMALL = "camera.width=65", "camera.height=49", "heads.images=1"
SHARES = {"train": 0.7, "validation": 0.2, "test": 0.1}


def movements(motion, seconds, drowsiness=0.0, fps=100):
    return [movement_at(step / fps, motion, looking_around, drowsiness, (1,)) for step in range(seconds * fps)]


def runs_of(flags):
    edges = np.flatnonzero(np.diff(np.r_[0, flags, 0]))
    return edges[1::2] - edges[::2]


@pytest.fixture(scope="module")
def clip():
    keys = "sequence.frames=90", "count=90", "sequence.speech=1", "sequence.blinks_per_minute=40", "expression=none"
    return facewright.faces(*SMALL, *keys, "effects.noise=0", "effects.metering=1", "light.kind=point")[:]


def test_a_frame_alone_is_the_frame_of_a_whole_run():
    keys = *SMALL, "sequence.frames=5", "crowd.faces=2", "hands.chance=1", "effects.noise=3", "labels.maps=[depth]"
    dataset = facewright.faces(*keys, "count=10")
    whole, other = dataset[:], pickle.loads(pickle.dumps(dataset))
    assert [(each["sequence"], each["frame"]) for each in whole] == [divmod(index, 5) for index in range(10)]
    for index in (8, 3, 9):
        np.testing.assert_equal(other[index], whole[index])
    longer = facewright.faces(*keys, "sequence.frames=500")
    np.testing.assert_equal(longer[3], whole[3])


def test_only_the_person_moves(clip):
    for key in ("camera", "lights", "effects", "surroundings"):
        assert all(sample[key] == clip[0][key] for sample in clip)
    assert len({(str(sample["faces"][0]["traits"]), sample["faces"][0]["head"]) for sample in clip}) == 1
    assert [sample["time_s"] for sample in clip[:4]] == [0, 0.033333, 0.066667, 0.1]
    images = np.array([sample["image"] for sample in clip], float)
    assert np.abs(np.diff(images.mean((1, 2, 3)))).max() < 1
    assert images[:, :3, :3].std(0).max() == 0


def test_the_head_moves_smoothly_and_the_eyes_hold_still_between_saccades(clip):
    faces = [sample["faces"][0] for sample in clip]
    angles = np.array([[face[f"{name}_deg"] for name in ("yaw", "pitch", "roll")] for face in faces])
    assert np.ptp(angles[:, 0]) > 3
    assert np.abs(np.diff(angles, 2, axis=0)).max() < 0.6
    steps = np.degrees(np.linalg.norm(np.diff([face["gaze"][0] for face in faces], axis=0), axis=1))
    assert np.mean(steps < 0.01) > 0.7
    assert steps.max() > 2
    assert min(face["eye_openness"][0] for face in faces) < 1e-4
    assert np.ptp([face["expression"]["jawOpen"] for face in faces]) > 0.15


def test_each_frame_has_its_own_noise():
    keys = "crowd.faces=0", "background=none", "effects=none", "effects.noise=3", "sequence.frames=2"
    first, second = (each["image"].astype(float) for each in facewright.faces(*SMALL, *keys)[:2])
    assert (first - second).std() == pytest.approx(3 * 2**0.5, rel=0.1)


def test_blinks_and_syllables_have_a_humans_timing():
    minutes = movements(Motion(blinks_per_minute=20, speech=1), 120, fps=50)
    blinks = np.array([each.blink for each in minutes])
    lengths_s = runs_of(blinks > 0) / 50
    assert 30 <= len(lengths_s) <= 50
    assert 0.2 <= np.median(lengths_s) <= 0.35
    assert np.diff(blinks).max() > -1.5 * np.diff(blinks).min()  # the lids fall faster than they rise
    jaw = np.array([each.shapes.get("jawOpen", 0) for each in minutes])
    assert 2.5 < np.sum((jaw[1:-1] > jaw[2:]) & (jaw[1:-1] > jaw[:-2])) / 120 < 5.5


def test_the_drowsy_have_low_lids_and_long_blinks():
    blinks = np.array([each.blink for each in movements(Motion(), 60, drowsiness=1, fps=20)])
    assert blinks.min() == 0.5
    assert runs_of(blinks > 0.99).max() / 20 > 0.7


@given(st.integers(3, 300), st.integers(2, 9), st.permutations(list(SHARES.values())))
@example(3, 2, [0.1, 0.2, 0.7])
def test_splits_take_whole_sequences_and_never_shrink(sequences, frames, values):
    shares = dict(zip(SHARES, values, strict=True))
    counts = [
        Sweep((1, 1, 1), None, 1, sequences * frames + more, 0, frames=frames).counts(shares) for more in range(12)
    ]
    assert all(count >= frames and count % frames == 0 for count in counts[0].values())
    for more, (before, after) in enumerate(pairwise(counts), 1):
        assert sum(after.values()) == sequences * frames + more
        assert all(after[name] >= before[name] for name in SHARES)
        assert sum(count % frames > 0 for count in after.values()) <= 1


def test_too_few_sequences_for_the_splits_are_refused():
    with pytest.raises(facewright.InputError, match="set count=180 or more"):
        facewright.faces("sequence=short", "count=100", "splits=standard", split="test")


def test_each_cell_of_a_grid_and_each_condition_of_an_audit_is_a_sequence():
    grid = facewright.faces(*SMALL, "sequence.frames=3", "light.azimuth_deg=[-40,40]")[:]
    assert [each["lights"][0]["azimuth_deg"] for each in grid] == [-40] * 3 + [40] * 3
    assert [each["faces"] for each in grid[:3]] == [each["faces"] for each in grid[3:]]
    audit = facewright.faces("task=audit", "audit.only=[shape.sex]", "sequence.frames=2").sweep
    labels = [audit.labels(index)["audit"] for index in range(7)]
    assert [(each["scene"], each["level"]) for each in labels[1:]] == [
        (1, ""), (0, "0"), (1, "0"), (0, "1"), (1, "1"), (2, "")
    ]  # fmt: skip


def test_sequences_are_exported_as_video_with_their_labels(tmp_path):
    keys = *SMALL, "sequence.frames=6", "sequence.fps=4", "count=22", "splits=standard", "effects=none", "jobs=1"
    splits = facewright.render(tmp_path / "set", *keys)
    metadata = tmp_path / "set/train/metadata.jsonl"
    metadata.write_bytes(b"".join(metadata.read_bytes().splitlines(keepends=True)[::-1]))
    facewright.export(tmp_path / "set", "video", tmp_path / "out")
    paths = sorted((tmp_path / "out").glob("*/*.mp4"))
    assert [f"{path.parent.name}/{path.stem}" for path in paths] == [
        "test/000002", "train/000000", "train/000003", "validation/000001"
    ]  # fmt: skip
    for path in paths:
        lines = [orjson.loads(line) for line in path.with_suffix(".jsonl").read_bytes().splitlines()]
        samples = sorted(
            (s for s in splits[path.parent.name] if s["sequence"] == int(path.stem)), key=lambda s: s["frame"]
        )
        with av.open(path) as video:
            frames = [(frame.time, frame.to_ndarray(format="rgb24").astype(int)) for frame in video.decode(video=0)]
        assert [time for time, _ in frames] == [line["time_s"] for line in lines]
        assert [line["faces"] for line in lines] == [sample["faces"] for sample in samples]
        for number, (_, pixels) in enumerate(frames):
            assert np.argmin([np.abs(pixels - sample["image"]).mean() for sample in samples]) == number
    page = (tmp_path / "set/train/preview.html").read_text()
    assert page.count("data:image/webp") == 2
    assert "sequence 3, frames 0 to 3" in page


def test_stills_are_not_exported_as_video(tmp_path):
    facewright.render(tmp_path / "set", *SMALL, "count=1")
    with pytest.raises(facewright.InputError, match=r"no frame of a sequence.*sequence\.frames"):
        facewright.export(tmp_path / "set", "video", tmp_path / "out")
