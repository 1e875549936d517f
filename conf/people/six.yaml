defaults: [builtin, _self_]
count: 6
