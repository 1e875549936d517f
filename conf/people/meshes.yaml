kind: meshes
count: null  # every mesh
