"""The preview page."""

import base64
import io
import json
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from facewright.cli import main
from facewright.synth.dataset import preview
from facewright.synth.dataset.distributions import distributions
from facewright.synth.dataset.stored import StoredDataset


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed((folder / "preview.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def find(self, wanted):
        return [attributes for tag, attributes in self.tags if tag == wanted]


def render(out, *overrides):
    assert main(["render", f"out={out}", "camera.width=72", "camera.height=48", "jobs=1", *overrides]) == 0
    return StoredDataset(out)


def pixels(url):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.removeprefix("data:image/jpeg;base64,")))), float)


def with_records(dataset, folder, records):
    shutil.copytree(dataset.folder, folder)
    (folder / "metadata.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    (folder / "manifest.json").write_text(json.dumps(dataset.manifest | {"count": len(records)}))
    return StoredDataset(folder)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return render(tmp_path_factory.mktemp("preview"), "crowd.faces=[0,1,2]", "pose.yaw_deg=[0,70]", "labels=all")


def test_labels_are_drawn_on_their_images(dataset):
    page, faces = Page(dataset.folder), [face for sample in dataset for face in sample["faces"]]
    for image, sample in zip(page.find("image"), dataset, strict=True):
        assert np.abs(pixels(image["href"]) - sample["image"]).mean() < 4
    boxes = [[float(rect[key]) for key in ("x", "y", "width", "height")] for rect in page.find("rect")]
    assert boxes == [box for face in faces for box in (face["box"], face["face_box"]) if box]
    dots = [(float(dot["cx"]), float(dot["cy"]), dot["class"].split()[1]) for dot in page.find("circle")]
    assert dots == [(*xy, face["visibility"][name]) for face in faces for name, xy in face["points"].items()]
    jaw = [pair.split(",") for pair in page.find("polyline")[0]["points"].split()]
    assert np.allclose(np.array(jaw, float), faces[0]["landmarks"][:17], atol=0.01)


def test_every_per_pixel_label_is_shown(dataset):
    pictures = {image["alt"]: pixels(image["src"]) for image in Page(dataset.folder).find("img")}
    for name in dataset.manifest["config"]["labels"]["maps"]:
        assert pictures[name].shape[:2] == (48, 72)
        assert pictures[name].std() > 10, name


def test_the_page_needs_no_other_file_and_never_changes(dataset):
    links = [value for _, own in Page(dataset.folder).tags for key, value in own.items() if key in ("href", "src")]
    assert links
    assert all(link.startswith("data:") for link in links)
    before = {path: path.read_bytes() for path in dataset.folder.glob("*.*")}
    preview.write_preview(dataset)
    assert {path: path.read_bytes() for path in dataset.folder.glob("*.*")} == before


def test_distributions(dataset):
    found = distributions(dataset.records())
    yaw = found["Pose"]["yaw_deg"]
    assert (yaw.low, yaw.mean, yaw.high, yaw.heights[0], yaw.heights[-1], sum(yaw.heights)) == (0, 35, 70, 1, 1, 2)
    assert (found["Camera"]["width"], found["Lights"]["key kind"]) == ("72", "directional")
    text = Page(dataset.folder).text
    assert all(word in text for word in ("yaw_deg", "key azimuth_deg", "exposure_ev", "skin_tone", "renderer: cpu"))


def test_names_stay_text(dataset, tmp_path):
    name, records = '"><b>Zoë</b>', list(dataset.records())
    face = records[-1]["faces"][0]
    face["head"], face["points"][name], face["visibility"][name], face["traits"][name] = name, [1, 1], "self", 1.0
    named = with_records(dataset, tmp_path / "named", records)
    named.manifest["config"]["heads"]["path"] = name
    preview.write_preview(named)
    page = Page(named.folder)
    assert page.text.count(name) == 5
    assert not page.find("b")


def test_a_large_dataset_is_sampled_from_end_to_end(dataset, tmp_path, monkeypatch):
    record = list(dataset.records())[-1]
    large = with_records(dataset, tmp_path / "large", [record | {"effects": {"place": i}} for i in range(300)])
    monkeypatch.setattr(preview, "MOST_RECORDS", 40)
    monkeypatch.setattr(StoredDataset, "_lines", lambda _: pytest.fail("the whole file was read"))
    preview.write_preview(large)
    places = [record["effects"]["place"] for record in preview._some_records(large)]
    assert 30 < len(set(places)) == len(places) <= 40
    assert places[0] < 40 and places[-1] > 260
    assert len(Page(large.folder).find("image")) == preview.MOST_IMAGES


@pytest.mark.parametrize("overrides", [["crowd.faces=0", "labels=all"], ["camera.grey=true", "labels=points"]])
def test_sparse_datasets(tmp_path, overrides):
    page = Page(render(tmp_path, "count=1", "camera.width=640", *overrides).folder)
    assert pixels(page.find("image")[0]["href"]).shape[:2] == (24, 320)
    assert not page.find("polyline")


def test_crowds_get_fewer_pictures_whose_faces_are_counted(dataset, tmp_path):
    record = list(dataset.records())[-1]
    faces = [record["faces"][0] | {"box": [0, 0, side, side]} for side in (4, 5, 30)]
    crowds = with_records(dataset, tmp_path / "crowds", [record | {"faces": faces}])
    preview.write_preview(crowds)
    page = Page(crowds.folder)
    assert "3 faces, from 4 to 30 px" in page.text and len(page.find("br")) == 1
    assert len(page.find("circle")) == 14 and {"class": "grid crowds"} in page.find("div")


def test_a_line_leaves_each_pupil_along_the_gaze(tmp_path):
    keys = "pose=frontal", "expression=none", "expression.gaze_yaw_deg=[0,30]", "camera.shift_x=0.3"
    dataset = render(tmp_path, *keys)
    faces = [sample["faces"][0] for sample in dataset]
    lines = np.array([[float(line[key]) for key in ("x1", "y1", "x2", "y2")] for line in Page(tmp_path).find("line")])
    np.testing.assert_allclose(lines[:, :2], [eye[0] for face in faces for eye in face["iris"]], atol=0.01)
    aside = preview.GAZE_LENGTH * faces[1]["box"][2] / 2  # the sine of 30°
    np.testing.assert_allclose(lines[:, 2:] - lines[:, :2], [(0, 0), (0, 0), (aside, 0), (aside, 0)], atol=0.4)
