kind: morphable
_target_: facewright.config.head_sources.MorphableHeads
