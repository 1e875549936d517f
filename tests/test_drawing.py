import unicodedata
from itertools import islice

import numpy as np
import pytest

from facewright.media import fonts
from facewright.media.drawing import Overlay, draw_overlays


@pytest.fixture(autouse=True)
def only_the_bundled_font(monkeypatch):
    monkeypatch.setattr(fonts, "_fonts", lambda fonts=fonts._fonts: islice(fonts(), 1))
    monkeypatch.setattr(fonts, "_choice", fonts._choice.__wrapped__)


def drawn(name, x=10):
    return draw_overlays(np.zeros((140, 300), np.uint8), [Overlay((x, 30, 100, 100), [], name)])[:29]


@pytest.mark.parametrize("name", ["Zoë Nguyễn", "Дарья", "Ελένη", "ნინო"])
def test_names_keep_their_script(name):
    assert fonts.font_for(unicodedata.normalize("NFD", name), 14)[0] == name
    assert not np.array_equal(drawn(name), drawn(name[::-1]))  # as a row of boxes would be


def test_only_what_no_font_has_is_transliterated():
    assert fonts.font_for("Zoë 李\nЯ", 14)[0] == "Zoë Li Я"
    assert fonts.font_for("प्रिया", 14)[0] == "priya"


def test_a_script_that_cannot_be_shaped_is_transliterated(monkeypatch):
    monkeypatch.setattr(fonts.features, "check", lambda feature: False)
    assert fonts.font_for("שרה", 14)[0].isascii()


def test_a_name_at_the_edge_is_drawn_whole():
    assert drawn("Wolfgang Amadeus", x=280).sum() == pytest.approx(drawn("Wolfgang Amadeus").sum(), rel=0.05)
