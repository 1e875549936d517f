import dataclasses
from functools import cached_property

import pytest

from facewright.core.frozen import replace


@dataclasses.dataclass(frozen=True)
class Span:
    low: int
    high: int = 10

    def __post_init__(self):
        if self.low > self.high:
            raise ValueError("empty")

    @cached_property
    def length(self):
        return self.high - self.low


def test_a_copy_is_the_standard_librarys_without_stale_properties():
    span = Span(2)
    assert span.length == 8
    assert replace(span, low=5) == dataclasses.replace(span, low=5) == Span(5)
    assert (replace(span, low=5).length, span.low) == (5, 2)


def test_a_copy_is_checked_like_a_new_instance():
    with pytest.raises(ValueError, match="empty"):
        replace(Span(2), high=1)
    with pytest.raises(TypeError, match="no field length"):
        replace(Span(2), length=1)
