focal_mm: 30..200
face_size: 0.2..0.8
shift_x: 0+-0.18
shift_y: 0+-0.15
