"""From the keys of `enroll` to an enrolment."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from facewright.config.compose import Config
from facewright.config.ignored import ignored_by_identifier, warn_of_ignored
from facewright.config.people import as_strangers, read_mesh
from facewright.config.scenes import build_dataset
from facewright.config.workers import job_count
from facewright.core.errors import InputError
from facewright.core.limits import Within
from facewright.core.validation import validate
from facewright.models.components.combiners import Mean
from facewright.models.loading import DetectorSource, EmbedderSource, LandmarkSource, load_detector, load_embedder
from facewright.models.networks.embedder import NetworkEmbedder
from facewright.train.components.machines import Ridge
from facewright.train.identification.enrolment import Enrolment
from facewright.train.identification.examples import ExampleSampler
from facewright.train.identification.gallery_training import GalleryTrainer
from facewright.train.identification.sampling import SamplingSettings, WindowSampler
from facewright.train.identification.training import IdentifierTrainer

log = logging.getLogger(__name__)
_PAPERS_CHOSEN_BY = "another machine or combiner, or grown components"
_PAPERS_KEYS = "identifier.margins", "identifier.stacked_margin", "identifier.strangers_named"
_COMPONENT_KEYS = "gallery", "identifier.features", "identifier.components", "identifier.window", "identifier.machine"


def build_enrolment(
    config: Config, detector: DetectorSource, landmarks: LandmarkSource, embedder: EmbedderSource
) -> Enrolment:
    """The enrolment that a `config` describes, with a `detector`, `landmarks` and `embedder` as for `enroll`."""
    if detector is None:
        detector = validate(Path | None, "detector_path", config["detector_path"])
    settings = config["identifier"]
    validate(Annotated[int, Within(100)], "identifier.strangers", settings["strangers"])
    sampler = WindowSampler(
        load_detector(detector, landmarks, needs_landmarks=True),
        as_strangers(build_dataset(config)),
        validate(SamplingSettings, "identifier", settings),
    )
    papers = validate(IdentifierTrainer, "identifier", settings)
    is_gallery = isinstance(papers.machine, Ridge) and isinstance(papers.combiner, Mean) and papers.components
    if embedder is not None and not is_gallery:
        raise InputError(f"with {_PAPERS_CHOSEN_BY}, `enroll` makes the papers' identifier, which takes no embedder")
    trainer, model = validate(GalleryTrainer, "gallery", config["gallery"]), load_embedder(embedder)
    ignored = ignored_by_identifier(settings, papers)
    is_foreign = not isinstance(model, NetworkEmbedder)
    if not is_gallery:
        log.warning("with %s, `enroll` makes the papers' identifier, which has no embedding", _PAPERS_CHOSEN_BY)
        ignored |= dict.fromkeys(("gallery.threshold", "gallery.embedding"), "the papers' identifier does not take it")
    elif is_foreign:
        ignored |= dict.fromkeys(_PAPERS_KEYS + _COMPONENT_KEYS, "your own embedder names faces alone")
    else:
        ignored |= dict.fromkeys(_PAPERS_KEYS, f"it is for {_PAPERS_CHOSEN_BY}; see gallery.threshold")
    warn_of_ignored(config, ignored)
    windows = () if is_foreign else tuple(scale.window for scale in trainer.scales)
    if not is_gallery:  # it reads only the first window, but a change between the two should render nothing again
        windows = papers.window, *windows[1:]
    return Enrolment(
        ExampleSampler(sampler, model, windows),
        trainer if is_gallery and not is_foreign else replace(trainer, scales=()),
        read_mesh,
        job_count(config),
        validate(bool, "check_folders", config["check_folders"]),
        None if is_gallery else papers,
    )
