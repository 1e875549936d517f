kind: meshes
_target_: facewright.config.head_sources.MeshHeads
