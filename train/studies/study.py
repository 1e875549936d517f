"""A paper's experiments, as the pipeline runs them."""

from collections.abc import Sequence
from dataclasses import dataclass

from facewright.train.evaluation.exhibits import Section
from facewright.train.pipeline import Plan
from facewright.train.stages import Stages
from facewright.train.studies.bench import Bench, Material
from facewright.train.studies.heisele2007 import Heisele2007
from facewright.train.studies.huang2002 import Huang2002

Paper = Heisele2007 | Huang2002


@dataclass(frozen=True, eq=False)
class PaperStudy:
    paper: Paper
    material: Material

    def run(self, plan: Plan, stages: Stages, jobs: int | None) -> tuple[Plan, Sequence[Section]]:
        return self.paper.run(plan, Bench(self.material, stages, jobs))
