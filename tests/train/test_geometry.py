import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from facewright.core.face_points import MIRRORED_POINTS
from facewright.models.cascade.frames import Frames, Shapes
from facewright.models.cascade.pyramid import Pyramid, Window
from facewright.models.cascade.suppression import non_maximum_suppression


def frame(x, y, size, angle, mirrored):
    return Frames(np.array([[x, y]], float), np.array([size], float), np.array([angle], float), np.array([mirrored]))


def boxes(*rows):
    table = np.array(rows, float)
    return Shapes(np.repeat(table[:, None, :2], 14, axis=1), table[:, 2], np.zeros((len(rows), 3)))


@given(st.integers(0, 10**6), st.floats(-1, 1), st.booleans())
def test_decoding_undoes_encoding(seed, angle, mirrored):
    rng = np.random.default_rng(seed)
    shapes = Shapes(rng.uniform(0, 99, (1, 14, 2)), rng.uniform(30, 60, 1), rng.uniform(-80, 80, (1, 3)))
    frames = frame(40, 55, 45, angle, mirrored)
    back = Shapes.decode(frames, shapes.encode(frames))
    for name in ("points", "sizes", "poses"):
        np.testing.assert_allclose(getattr(back, name), getattr(shapes, name), atol=1e-3)


@given(st.floats(30, 260), st.floats(-1, 1), st.booleans())
def test_a_spot_lands_where_the_window_says(size, angle, mirrored):
    y, x = np.indices((301, 403)) + 0.5
    spot = np.array([200 + size / 6, 150 - size / 9])
    image = np.rint(255 * np.exp(-((x - spot[0]) ** 2 + (y - spot[1]) ** 2) / (size / 12) ** 2)).astype(np.uint8)
    window, frames = Window(64, 46), frame(200, 150, size, angle, mirrored)
    points = np.zeros((1, 14, 2))
    points[0, 0] = spot
    pixels = window.cut(Pyramid(image), frames)[0]
    centroid = (np.indices(pixels.shape)[::-1] * pixels).sum(axis=(1, 2)) / pixels.sum() + 0.5
    np.testing.assert_allclose(centroid, window.locate(frames, points)[0, MIRRORED_POINTS[0] * mirrored], atol=0.1)


def test_suppression_keeps_neighbours_and_drops_repeats():
    shapes = boxes((50, 50, 40), (53, 48, 42), (85, 50, 40), (45, 45, 12))
    scores = np.array([1, 2, 0.5, 0.2])
    assert non_maximum_suppression(shapes, scores, 0.45, nested=True).tolist() == [1, 2]
    assert non_maximum_suppression(shapes, scores, 0.45, nested=False).tolist() == [1, 2, 3]
