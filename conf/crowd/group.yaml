faces: 0..6
