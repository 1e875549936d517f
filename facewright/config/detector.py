"""From the `detector` and `negatives` keys to the stages that make a detector."""

from importlib.resources import files
from pathlib import Path

from facewright.config.compose import Config
from facewright.config.ignored import ignored_by_kind, warn_of_ignored
from facewright.config.settings import build, whole_number
from facewright.core.errors import InputError
from facewright.media.images import find_images
from facewright.train.detection.critic_training import CriticTrainer
from facewright.train.detection.detector_stages import DetectorPlan
from facewright.train.detection.negatives import NegativeSources
from facewright.train.detection.refinement.estimator import PointRefiner
from facewright.train.detection.training import DetectorTrainer
from facewright.train.screening import photos_without_faces

_SEARCH_SIDE_PX = 1000  # about the most that `NegativeSources` keeps of a photo's shorter side


def build_detector_plan(config: Config) -> DetectorPlan:
    settings, seed = config["detector"], whole_number("seed", config["seed"], least=0)
    trainer = build(DetectorTrainer, "detector", settings)
    warn_of_ignored(config, ignored_by_kind("detector", settings, trainer))
    rates = build(tuple[float, ...], "detector.false_alarms", settings["false_alarms"])
    if len(rates) < len(trainer.views_deg) or min(rates) <= 0:
        raise InputError("detector.false_alarms needs a rate above 0 for each of detector.views_deg")
    weight, zero = (build(float, f"detector.critic.{key}", settings["critic"][key]) for key in ("weight", "zero"))
    if not 0 <= weight <= 1:
        raise InputError(f"detector.critic.weight={weight:g}: it is a share from 0 to 1")
    return DetectorPlan(
        negatives=_negatives(config["negatives"], seed),
        trainer=trainer,
        false_alarms=dict(zip(trainer.views_deg, rates, strict=False)),
        leeway=build(tuple[float, float, float], "detector.leeway", settings["leeway"]),
        points=build(PointRefiner, "detector.points", settings["points"] | {"seed": seed, "n_jobs": None}),
        critic=build(CriticTrainer, "detector.critic", settings["critic"]),
        critic_weight=weight,
        critic_zero=zero,
    )


def _negatives(config: Config, seed: int) -> NegativeSources:
    folder = config["path"]
    photos = [] if folder is None else photos_without_faces("negatives.path", Path(folder), _SEARCH_SIDE_PX)
    shares = [build(float, f"negatives.{key}", config[key]) for key in ("photo_share", "render_share")]
    if not all(0 <= share <= 1 for share in shares):
        raise InputError("negatives.photo_share and negatives.render_share are shares from 0 to 1")
    scenery = find_images(Path(str(files("facewright.assets") / "scenery")))
    return NegativeSources((*photos, *scenery), shares[0], shares[1], seed)
