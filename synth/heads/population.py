"""The interface to a source of heads."""

from typing import Protocol

from facewright.synth.heads.head import Head
from facewright.synth.heads.look import Look


class Population(Protocol):
    """Numbered people. A population pickles small, so that worker processes can each take a copy."""

    @property
    def size(self) -> int | None:
        """How many people there are, or None if they never run out."""

    @property
    def fingerprint(self) -> str:
        """A digest of the files that the heads come from."""

    def head(self, index: int, look: Look) -> Head:
        """Return the head of person `index`. Whatever the population does not fix itself comes from `look`."""


class HeadSource(Protocol):
    """A frozen dataclass of settings that a file in `conf/heads/` names as its `_target_`.

    Its fields take the `heads` keys of the same names, which are checked against the fields' types.
    """

    def population(self) -> Population:
        """Return the people, or raise an `InputError` if their files cannot be used."""
