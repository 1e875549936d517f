import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facewright.synth.render.mipmap import COUNT, STARTS, Mipmap


@given(st.integers(1, 90), st.integers(1, 90))
def test_every_level_of_any_size_keeps_a_ramp_in_place_and_repeats_at_its_border(height, width):
    def ramps(rows, columns):
        y, x = np.indices((rows, columns)) + 0.5
        return np.dstack([255 * x / columns, 255 * y / rows, np.full(x.shape, 77), np.full(x.shape, 255)])

    texels = Mipmap.of(np.rint(ramps(height, width)[..., :3]).astype(np.uint8)).texels
    assert min(height, width) >> texels[COUNT] - 1 < 8
    for level in range(texels[COUNT]):
        rows, columns = height >> level, width >> level
        found = texels[texels[STARTS + level] :][: (rows + 2) * (columns + 2)].view(np.uint8)
        expected = np.pad(ramps(rows, columns), ((1, 1), (1, 1), (0, 0)), "wrap")
        assert np.abs(found - expected.ravel()).max() == pytest.approx(0, abs=0.51 + 0.7 * level)
