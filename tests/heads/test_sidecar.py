import json

import pytest

from facewright.core.errors import InputError
from facewright.core.face_points import POINT_NAMES
from facewright.synth.heads.sidecar import read_sidecar

POINTS = {name: [index, 0.5, -2] for index, name in enumerate(POINT_NAMES)}
TEXT = json.dumps({"points": POINTS}, indent=2)


def read(folder, content):
    path = folder / "a.points.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return read_sidecar(path)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        {"Points": {name.replace("_", " ").title(): xyz for name, xyz in reversed(POINTS.items())}},
        {"points": {name.title().replace("_", ""): xyz for name, xyz in POINTS.items()}},
        {"points": {name: list(map(str, xyz)) for name, xyz in POINTS.items()}},
        {"points": {name: dict(zip("xyz", xyz, strict=True)) for name, xyz in POINTS.items()}},
        {"points": POINTS, "texture": None, "landmarks": None, "note": "scanned in May"},
    ],
    ids=["plain", "notepad", "powershell", "spaces", "camel-case", "quoted", "xyz", "nulls"],
)
def test_ways_of_typing_it(tmp_path, content):
    sidecar = read(tmp_path, content)
    assert (sidecar.names, sidecar.points.tolist()) == (POINT_NAMES, list(POINTS.values()))
    assert (sidecar.texture, sidecar.landmarks) == (None, None)


def test_optional_entries(tmp_path):
    document = {"points": {"chin": [1, 2, 3], **POINTS}, "texture": "a.jpg", "landmarks": [[0, 1, 2]] * 68}
    sidecar = read(tmp_path, document)
    assert (sidecar.names[14:], sidecar.points[14].tolist()) == (("chin",), [1, 2, 3])
    assert (sidecar.texture, sidecar.landmarks.shape) == ("a.jpg", (68, 3))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (TEXT.replace("0.5,", "0.5", 1).encode(), "not valid JSON at line 6"),
        (POINTS, "must look like"),
        ([1, 2], "must look like"),
        (TEXT.replace("left_eye", "right_eye", 1).encode(), '"right_eye" is given twice'),
        (TEXT.replace("left_cheek", "left_cheak").encode(), r'missing points: left_cheek \(is it "left_cheak"'),
        ({"points": dict(list(POINTS.items())[2:])}, "missing points: right_eye, left_eye$"),
        ({"points": POINTS | {"nose": [1, 2]}}, "nose must be three numbers"),
        ({"points": POINTS | {"nose": ["1,5", 2, 3]}}, "nose must be three numbers"),
        ({"points": POINTS | {"nose": [1, 2, None]}}, "nose must be three numbers"),
        ({"points": POINTS, "textures": "a.jpg"}, 'did you mean "texture"'),
        ({"points": POINTS, "texture": 1}, "name of an image"),
        ({"points": POINTS, "flip_texture": "no"}, "true or false"),
        ({"points": POINTS, "landmarks": [[0, 0, 0]] * 51}, "list of 68"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"a\.points\.json: .*{cause}"):
        read(tmp_path, content)
