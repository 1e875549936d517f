# The scene at the root is that of the built-in strangers, and of each person's renders but for the yaw.
defaults:
  - scene
  - identifier: default
  - _self_
  - choices

jobs: null  # one worker for each core
detector_path: null  # the same as --detector; by default the detector that comes with Facewright
check_folders: true  # whether misfiled photos are left out, and one person in two folders is reported

identifier: {renders: 128, warps: 8}
# The gallery adds up three kinds of evidence. Each has a `weight` for a face in even light and for one in the harshest,
# a `damping` as a share of the strangers' variance, and the `photo_share` that photos have beside renders.
gallery:
  scales:
    - weight: {even: 0.34, harsh: 0.34}  # the identifier's components
      damping: ${identifier.machine.damping}
      photo_share: 0.4
      window: ${identifier.window}
      features: ${identifier.features}
      components: ${identifier.components}
      global_px: ${identifier.global_px}
    - weight: {even: 0.24, harsh: 0.74}  # the same on a larger window, for the skin's fine detail
      damping: 0.5
      photo_share: 0.6
      window: {side_px: 144, box_px: 140}
      features: {kind: lightproof, ridges: 0}
      components: ${identifier.components}
      global_px: 0
  embedding: {weight: {even: 1.9, harsh: 0}, damping: 1, photo_share: 0.7}
  background_weight: ${identifier.machine.background_weight}
  search: ${identifier.search}
  threshold:
    margin: 1.36  # the evidence that a name needs,
    runners_up: 0.7  # plus this share of the evidence for the next three candidates,
    one_person: 0.14  # plus this much over the number of people,
    support: 1.2  # less this much of the likeness between that person and their three nearest in the gallery,
    one_photo: 0.11  # and less this much over the number of their photos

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
camera: {face_size: 0.6..0.75}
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
