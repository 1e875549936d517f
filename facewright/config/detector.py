"""From the `detector` and `negatives` keys to the stages that make a detector."""

from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

from facewright.config.compose import Config, compose
from facewright.config.ignored import ignored_by_kind, warn_of_ignored
from facewright.config.people import as_strangers
from facewright.config.scenes import build_dataset
from facewright.core.errors import InputError
from facewright.core.limits import Positive, Seed, Share
from facewright.core.validation import validate
from facewright.media.images import find_images
from facewright.synth.dataset.rendered import RenderedDataset
from facewright.train.detection.detector_stages import DetectorPlan
from facewright.train.detection.negatives import NegativeSources
from facewright.train.detection.refinement.estimator import PointRefiner
from facewright.train.detection.training import DetectorTrainer
from facewright.train.screening import photos_without_faces

_SEARCH_SIDE_PX = 1000  # about the most that `NegativeSources` keeps of a photo's shorter side
_UNSEEN_FACES, _UNSEEN_HEADS = 120, 4 * 10**7  # how many, and where their heads start, beyond those of all other roles


@dataclass(frozen=True)
class DetectorCalibration:
    """The `detector` keys that set where the trained cascade's score is 0.

    Attributes:
        false_alarms: For each of `detector.views_deg`, how many a megapixel without faces may give at a score of 0.
        min_recall: Of the unseen faces that are found at all, the share that must score 0, even if those rates rise.
    """

    false_alarms: tuple[Positive, ...]
    min_recall: Share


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
        min_recall=calibration.min_recall,
        unseen=_unseen_faces(config),
        points=validate(PointRefiner, "detector.points", settings["points"] | {"seed": seed, "n_jobs": None}),
    )


def faceless_photos(folder: Path | None) -> tuple[Path, ...]:
    """Return the photos of the user's `folder` that show no face, and then those that come with Facewright."""
    photos = [] if folder is None else photos_without_faces("negatives.path", folder, _SEARCH_SIDE_PX)
    return *photos, *find_images(Path(str(files("facewright.assets") / "scenery")))


def _unseen_faces(config: Config) -> RenderedDataset:
    """Built-in heads with nothing before them, in the training scene, or in the default one for a stored dataset.

    More renders of the training heads would not do: a detector that knows only two scans is sure of those two.
    """
    defaults = compose("train")
    scene = defaults if config["dataset"] else config
    clear = {group: scene[group] | {"chance": 0} for group in ("occluders", "hands")}
    dataset = build_dataset(scene | clear | {"heads": defaults["heads"] | {"images": 3}, "count": _UNSEEN_FACES})
    return as_strangers(replace(dataset, cast=replace(dataset.cast, first=_UNSEEN_HEADS), split="validation"))


def _negatives(settings: NegativeSettings, seed: int) -> NegativeSources:
    return NegativeSources(faceless_photos(settings.path), settings.photo_share, settings.render_share, seed)
