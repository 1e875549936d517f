"""Upgrading the header of a version 1 model file to version 2.

Version 1 named everything as release 0.1.0's Python did, and left many thresholds in that release's code. They are
written out here, and must not follow later changes to the defaults. The arrays keep their entries.
"""

from typing import Any

Tree = dict[str, Any]

_KINDS = {
    "Calibration": "identifier_calibration",
    "LightProof": "light_proof",
    "PhotoHashes": "photo_hashes",
    "Sight": "shape_indexed_features",
    "Stage": "regression_stage",
    "Step": "regression",
    "Template": "scan_template",
    "Units": "mlp",
    "View": "view_classifier",
    "Layer": "convolution",
    "Network": "convnet",
}  # any other class's kind is its name in lower case
_RENAMED: dict[str, dict[str, str]] = {
    "Hierarchy": {"units": "mlps"},
    "Scanner": {"sieve_threshold": "filter_threshold"},
    "Stage": {"steps": "regressions"},
    "Step": {"sight": "features"},
    "Template": {"sieve": "proposal_filter"},
}
_ADDED: dict[str, Tree] = {
    "Critic": {"odds_per_score": 6, "frontal_deg": 15},
    "Hierarchy": {"mlp_weight": 1 / 3},
    "Scanner": {"levels_per_octave": 4, "largest_face": 1.4, "inset": 0.15},
}


def upgrade(value: Any) -> Any:
    """The version 2 tree for the `value` of a version 1 header, which is left as it is."""
    if isinstance(value, list):
        return [upgrade(item) for item in value]
    if not isinstance(value, dict) or "class" not in value:
        return value
    name = value["class"]
    renamed = _RENAMED.get(name, {})
    entries: Tree = {str(renamed.get(key, key)): upgrade(item) for key, item in value.items() if key != "class"}
    if name == "Detector":
        stages = _stages(entries.pop("critic", None), entries.pop("refiner", None))
        prior = _node("size_prior", per_octave=0.05, neutral_px=20, largest_px=160)
        entries["cascade"] = entries["cascade"] | {"stages": stages, "size_prior": prior}
    return _node(_KINDS.get(name, name.lower()), **entries, **_ADDED.get(name, {}))


def _stages(critic: Tree | None, refiner: Tree | None) -> list[Tree]:
    return [
        _node("scan_stage"),
        _node("proposal_filter_stage"),
        _node("global_component_stage"),
        _node("suppression_stage", overlap=0.85, nested=False),
        _node("hierarchy_stage", margin=0.8 if critic else 0.3),
        _node("suppression_stage", overlap=0.7, nested=False),
        *([_node("critic_stage", critic=critic, margin=0.3)] if critic else []),
        _node("rescoring_stage", zooms=[1.0, 1.03, 1.09, 0.95], flips=[False, True, False, True]),
        _node("suppression_stage", overlap=0.45, nested=True),
        *([_node("refinement_stage", refiner=refiner)] if refiner else []),
    ]


def _node(kind: str, /, **entries: Any) -> Tree:
    return {"@kind": kind, **entries}
