defaults: [builtin, _self_]
kind: morphable
