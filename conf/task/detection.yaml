# For face detectors: none to 28 people of all sizes, turned to any side, overlapping and cut by the edge.
heads: {images: 6}
glasses: {chance: 0.22, dark: 0.25}
hats: {chance: 0.18}
expression: {eye_contact: 0.8..1@55%, smile: 0..1@60%, mouth_open: 0..1@30%}
pose: {yaw_deg: 0+-32, extra_yaw_deg: -180..180@20%, pitch_deg: 0+-13, roll_deg: 0+-9, neck: 0.5..1}
camera: {width: 320, height: 320, focal_mm: 60..150, face_size: 0.025..1.3/log, shift_x: 0, shift_y: 0}
crowd: {faces: 1..28/log@90%, layout: scattered, overlap: 0.35}
occluders: {chance: 0.1, size: 0.2..0.7}
labels: {weights: false}
background: {blur: 0.003..0.02@35%}
hands: {chance: 0.2}
