"""A dataset for audits, whose samples say which scene they show and what is changed in it."""

from dataclasses import dataclass
from typing import cast

from facewright.synth.dataset.rendered import RenderedDataset
from facewright.synth.dataset.sample import Sample
from facewright.synth.scene.audit import AuditSweep


@dataclass(frozen=True, eq=False)
class AuditDataset(RenderedDataset):
    """A `RenderedDataset` whose samples also have `audit`, with their `scene`, `factor` and `level`."""

    sweep: AuditSweep

    def at(self, index: int) -> Sample:
        """Render sample `index`."""
        return cast(Sample, {"audit": self.sweep.labels(index), **super().at(index)})
