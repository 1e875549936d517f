faces: 0
