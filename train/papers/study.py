"""A paper's experiments, as the pipeline runs them."""

from collections.abc import Sequence
from dataclasses import dataclass

from facewright.train.evaluation.exhibits import Section
from facewright.train.papers.context import StudyContext, StudyData
from facewright.train.papers.heisele2007 import Heisele2007
from facewright.train.papers.huang2002 import Huang2002
from facewright.train.stages import Stages
from facewright.train.training_run import TrainingPlan

Paper = Heisele2007 | Huang2002


@dataclass(frozen=True, eq=False)
class PaperStudy:
    """A `Study` that runs a `paper`'s experiments on the `data`."""

    paper: Paper
    data: StudyData

    def run(self, plan: TrainingPlan, stages: Stages, jobs: int | None) -> tuple[TrainingPlan, Sequence[Section]]:
        """See `Study.run`."""
        return self.paper.run(plan, StudyContext(self.data, stages, jobs))
