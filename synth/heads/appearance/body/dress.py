"""Giving a head its body and clothes."""

from facewright.synth.heads.anatomy import Anatomy
from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look


def with_body(head: Head, anatomy: Anatomy, look: Look) -> Head:
    """Return a `head` of this `anatomy` with the body and clothes of a `look`."""
    return head
