"""Giving the saved models the components that a study grew."""

from collections.abc import Sequence
from dataclasses import replace

from facewright.train.components.growing import FixedGrower, Grower, Growth
from facewright.train.training_run import TrainingPlan


def with_components(plan: TrainingPlan, detection: Sequence[Growth], identification: Sequence[Growth]) -> TrainingPlan:
    """The `plan`, with the components that were grown for `detection` and `identification` fixed in it."""
    trainer = replace(plan.detector.trainer, grow=_grown(plan.detector.trainer.grow, detection))
    naming = replace(plan.identifier.trainer, grow=_grown(plan.identifier.trainer.grow, identification))
    detector, identifier = replace(plan.detector, trainer=trainer), replace(plan.identifier, trainer=naming)
    return replace(plan, detector=detector, identifier=identifier)


def _grown(grower: Grower, growths: Sequence[Growth]) -> FixedGrower:
    return FixedGrower(**vars(grower), growths=tuple(growths))
