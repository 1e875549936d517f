"""Hands near the face, and what they hold."""

from dataclasses import dataclass

from facewright.core.limits import Share


@dataclass(frozen=True)
class Hands:
    """The `chance` that a hand is raised."""

    chance: Share = 0.0
