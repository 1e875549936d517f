defaults: [builtin, _self_]
kind: meshes
count: null  # every mesh
real: true
