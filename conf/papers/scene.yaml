# Bare heads with no expression, as in both papers.
paired: false  # each cell of a grid needs a background of its own to train on
shape: {age: 20..45, african: 0, asian: 0, european: 1}
skin: {tone: 0..0.45}
makeup: {chance: 0}
hair: {chance: 0}
facial_hair: {chance: 0}
glasses: {chance: 0}
hats: {chance: 0}
masks: {chance: 0}
headphones: {chance: 0}
earrings: {chance: 0}
expression: {strength: 0, smile: 0, mouth_open: 0, blink: 0, gaze_yaw_deg: 0, gaze_pitch_deg: 0}
pose: {pitch_deg: 0, roll_deg: 0, neck: 0}
camera: {width: 100, height: 100, focal_mm: 120, face_size: 0.68, shift_x: 0, shift_y: 0}
occluders: {chance: 0}
hands: {chance: 0}
light: {intensity: 0.7, distance_m: 1, tint: 0, ambient: 0.3, sky: 0, extra_count: 0}
effects: {exposure_ev: 0, white_balance: 0, tint: 0, blur_px: 0, noise: 0, metering: 0, contrast: 0, shoulder: 0, flare: 0, saturation: 1, sharpen: 0, aperture_mm: 0, motion_px: 0, motion_deg: 0}
