import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import facewright
from facewright.train.evaluation.exhibits import Axis, Chart, Confusion, Curve, Section, Table, as_data
from facewright.train.evaluation.intervals import Estimate
from facewright.train.report.page import write_page
from facewright.train.report.pictures import Links

NAMES = "<b>x<b>", "<img src=x onerror=alert(1)>", "=1+1", "$a^{$", "{{ 7*7 }}", "李明", "سارة", 'Zoë "&amp;" O\'Neil'
BROKEN_IMAGES = """async () => {
    const urls = [...document.querySelectorAll("img, image")].map(each => each.src ?? each.href.baseVal);
    const tried = await Promise.allSettled(urls.map(src => Object.assign(new Image(), {src}).decode()));
    return [urls.length, tried.filter(each => each.status != "fulfilled").length];
}"""


@pytest.fixture(scope="module")
def visit():
    """Opens a page, and checks that it asks for nothing else, logs no error and fits the window."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def opened(path, width=1200):
            page, requests, messages = browser.new_page(viewport={"width": width, "height": 800}), [], []
            page.on("request", lambda request: requests.append(request.url))
            page.on("console", lambda message: messages.append(message.text))
            page.goto(path.as_uri())
            assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()] and not messages
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            return page

        yield opened


@pytest.mark.parametrize("width", [360, 1200])
def test_the_training_report(visit, trained, width):
    page, metrics = visit(trained / "report.html", width), json.loads((trained / "metrics.json").read_bytes())
    card = page.locator(".cards > div", has_text="Rank-1 accuracy")
    low, high = metrics["identification"]["intervals"]["accuracy"]
    assert f"{metrics['identification']['accuracy']:.1%}\n{100 * low:.1f}–{high:.1%}" in card.inner_text()
    assert page.locator(".cards").bounding_box()["y"] < 600
    titles = page.locator("h3").all_inner_texts()
    assert titles.count("ROC curve") == titles.count("Precision-recall curve") == page.locator(".heat").count() == 2
    assert all(page.locator(".chart svg").nth(n).bounding_box()["height"] > 200 for n in range(4))
    cells = page.locator("table.confusion td.right").all_inner_texts()
    assert list(map(int, cells)) == [count for count in np.diag(metrics["identification"]["confusion"]) if count]
    assert page.locator(".times th").all_inner_texts() == list(metrics["seconds"])
    frontal = page.locator(".parts").first
    assert [frontal.locator(each).count() for each in (".good", "img", ".label", ".growth")] == [15, 15, 14, 14]
    assert "count=500" in page.locator("pre").first.inner_text()
    images, broken = page.evaluate(BROKEN_IMAGES)
    assert images > 60 and not broken
    assert (trained / "report.html").stat().st_size < 500_000


def test_print_unfolds_everything(visit, trained):
    page = visit(trained / "report.html", 720)
    assert not page.locator("pre").last.is_visible()
    page.emulate_media(media="print")
    assert page.locator("pre").last.evaluate("each => each.checkVisibility()")


def test_peoples_names_stay_text(visit, trained, people, tmp_path):
    identifier = facewright.Identifier.load(trained / "identifier.npz")
    replace(identifier, names=(*NAMES, *identifier.names[len(NAMES) :])).save(tmp_path / "<i>.npz")
    for name in NAMES:
        (tmp_path / "people" / name).mkdir(parents=True)
        shutil.copy(people / "Ada/front.jpg", tmp_path / "people" / name / f"{name}.jpg")
    facewright.evaluate(tmp_path / "out", tmp_path / "people", "threshold=-0.5", model=tmp_path / "<i>.npz")
    page = visit(tmp_path / "out/report.html", 360)
    assert page.locator(".confusion th[scope=row]").all_text_contents()[: len(NAMES)] == list(NAMES)
    assert "<i>.npz" in page.locator("h1").inner_text()
    assert {f"{name}/{name}.jpg" for name in NAMES} <= set(page.locator(".gallery span").all_text_contents())


def test_a_study_with_a_hundred_people(visit, tmp_path):
    names = [*NAMES, *(f"person {number}" for number in range(100 - len(NAMES)))]
    curves = [Curve(name, [0, 1], [0.2, 0.8], [0.1, 0.7], [0.3, 0.9]) for name in NAMES]
    section = Section(
        NAMES[0],
        NAMES[1],
        [
            Table("t", NAMES[:4], [(NAMES[1], Estimate(0.5, 0.25, 0.75), 1200, None)]),
            Chart("c", Axis("1.23456", names=NAMES[2:4]), Axis(NAMES[0], percent=True), curves, dots=True),
            Confusion("m", names, names, (5 * np.eye(100, dtype=int) + np.eye(100, k=3, dtype=int)).tolist()),
            Links("l", [("run", "javascript:alert(1)")]),
        ],
    )
    write_page(tmp_path / "page.html", NAMES[1], NAMES[0], [section])
    page = visit(tmp_path / "page.html", 360)
    assert page.locator(".list td").all_inner_texts() == ["50.0% 25.0–75.0%", "1,200", "–"]
    assert page.locator(".legend li").all_inner_texts() == list(NAMES)
    assert {"1.23456", NAMES[0], *NAMES[2:4]} <= set(page.locator(".chart text").all_text_contents())
    assert [page.locator(f"svg.confusion .{kind}").count() for kind in ("right", "wrong")] == [100, 97]
    assert page.locator(".links a").evaluate("link => link.protocol") == "file:"
    assert (tmp_path / "page.html").stat().st_size < 100_000
    assert [each["kind"] for each in as_data(section)["exhibits"]] == ["table", "chart", "confusion"]


def test_an_audit_fits_a_phone_and_keeps_its_pairs_side_by_side(visit, tmp_path):
    scene = "camera.width=40", "camera.height=40", "heads.count=2", "audit.only=[effects.exposure_ev]", "jobs=1"
    images = facewright.render(tmp_path / "audit", "task=audit", *scene)["train"]
    faces = {each["image"].tobytes(): each["faces"] for each in images if not each["audit"]["level"].startswith("-")}

    def find(image):
        return [{"box": face["box"], "score": 1} for face in faces.get(image.tobytes(), ())]

    facewright.evaluate(tmp_path / "out", images.folder, predictions=find)
    page = visit(tmp_path / "out/report.html", 360)
    tops = [picture.bounding_box()["y"] for picture in page.locator(".paired > div").all()]
    assert len(tops) == 8 and tops[::2] == tops[1::2] and page.evaluate(BROKEN_IMAGES) == [8, 0]
