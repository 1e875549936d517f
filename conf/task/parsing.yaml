# For face parsing: one whole head, and the part that each pixel shows.
heads: {images: 4}
glasses: {chance: 0.25}
hats: {chance: 0.15}
expression: {eye_contact: 0.8..1@55%, smile: 0..1@60%, mouth_open: 0..1@35%}
pose: {yaw_deg: 0+-28}
camera: {width: 256, height: 256, face_size: 0.42..0.55, shift_x: 0+-0.03, shift_y: 0.05+-0.025}
labels: {weights: false, maps: [segmentation]}
