"""From the `detector` and `negatives` keys to the stages that make a detector."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from facewright.config.compose import Config
from facewright.config.ignored import ignored_by_kind, warn_of_ignored
from facewright.core.errors import InputError
from facewright.core.limits import Positive, Seed, Share
from facewright.core.validation import validate
from facewright.media.images import find_images
from facewright.train.detection.detector_stages import DetectorPlan
from facewright.train.detection.negatives import NegativeSources
from facewright.train.detection.refinement.estimator import PointRefiner
from facewright.train.detection.training import DetectorTrainer
from facewright.train.screening import photos_without_faces

_SEARCH_SIDE_PX = 1000  # about the most that `NegativeSources` keeps of a photo's shorter side


@dataclass(frozen=True)
class DetectorCalibration:
    """The `detector` keys that set the trained cascade's scores and thresholds.

    Attributes:
        false_alarms: For each of `detector.views_deg`, how many a megapixel without faces may give at a score of 0.
        leeway: The margins by which the thresholds of the cascade's early stages are lowered.
    """

    false_alarms: tuple[Positive, ...]
    leeway: tuple[float, float, float]


@dataclass(frozen=True)
class NegativeSettings:
    """Where the images without faces come from.

    Attributes:
        path: A folder of the user's photos, to use with those that come with Facewright.
        photo_share: The share of photos among the pictures that they are made from. The others are procedural.
        render_share: The share of the images that are mosaics of upturned faces, hair and shoulders.
    """

    path: Path | None
    photo_share: Share
    render_share: Share


def build_detector_plan(config: Config) -> DetectorPlan:
    """Check the `detector` and `negatives` keys of a composed `config`, and return the plan that they describe."""
    settings, seed = config["detector"], validate(Seed, "seed", config["seed"])
    trainer = validate(DetectorTrainer, "detector", settings)
    warn_of_ignored(config, ignored_by_kind("detector", settings, trainer))
    calibration = validate(DetectorCalibration, "detector", settings)
    if len(calibration.false_alarms) < len(trainer.views_deg):
        raise InputError("detector.false_alarms needs a rate above 0 for each of detector.views_deg")
    return DetectorPlan(
        negatives=_negatives(validate(NegativeSettings, "negatives", config["negatives"]), seed),
        trainer=trainer,
        false_alarms=dict(zip(trainer.views_deg, calibration.false_alarms, strict=False)),
        leeway=calibration.leeway,
        points=validate(PointRefiner, "detector.points", settings["points"] | {"seed": seed, "n_jobs": None}),
    )


def faceless_photos(folder: Path | None) -> tuple[Path, ...]:
    """Return the photos of the user's `folder` that show no face, and then those that come with Facewright."""
    photos = [] if folder is None else photos_without_faces("negatives.path", folder, _SEARCH_SIDE_PX)
    return *photos, *find_images(Path(str(files("facewright.assets") / "scenery")))


def _negatives(settings: NegativeSettings, seed: int) -> NegativeSources:
    return NegativeSources(faceless_photos(settings.path), settings.photo_share, settings.render_share, seed)
