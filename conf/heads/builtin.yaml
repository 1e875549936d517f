kind: builtin
_target_: facewright.config.head_sources.BuiltinHeads
