kind: meshes
