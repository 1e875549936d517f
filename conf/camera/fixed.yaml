focal_mm: 120
face_size: 0.52
shift_x: 0
shift_y: 0.04
