# The scene at the root is that of the built-in strangers, and of each person's renders but for the yaw.
defaults:
  - scene
  - identifier: default
  - _self_
  - choices

jobs: null  # one worker for each core
detector_path: null  # the same as --detector; by default the detector that comes with Facewright

count: ${identifier.strangers}
heads: {images: 4}
shape: {age: 12..75}
hats: {chance: 0}
masks: {chance: 0}
headphones: {chance: 0}
glasses: {dark: 0}
occluders: {chance: 0}
hands: {chance: 0}
pose: {yaw_deg: 0+-30, roll_deg: 0+-3}
camera: {face_size: 0.6..0.75, grey: true}
expression: {strength: 0..0.5, smile: 0..0.9@3/7, mouth_open: 0..0.5@1/9, gaze_yaw_deg: 0+-4, gaze_pitch_deg: 0}
light:
  azimuth_deg: 0+-60
  elevation_deg: 10+-35
  intensity: 0.5..1.2
  ambient: 0.002..0.04
  sky: 0+-0.15
  extra_count: 0
effects: {blur_px: 0..0.7@7/17, aperture_mm: 0, motion_px: 0}
labels: {landmarks: false, weights: false}
