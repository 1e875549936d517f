# @package _global_
defaults:
  - /task/landmarks@_global_
  - /task/landmarks@_global_.test
  - _self_

count: 16000
shape: {spread: 1.25, build: 0.2..1}
facial_hair: {chance: 0.3}
makeup: {chance: 0.35}
test: {count: 400}
network:
  _target_: facewright.train.networks.landmarks.LandmarkRecipe
  samples: 700000  # augmented examples in all
  quick: {count: 5000, samples: 190000, batch: 64}  # what `experiment=quick` takes instead
  batch: 96
  learning_rate: 0.01
  side_px: 96  # of the crop
  box_px: 64  # of the face's box within it
  widths: [32, 64, 128, 192]  # the channels of each stage; the first has a quarter of the resolution
  blocks: [1, 1, 1, 1]  # the residual blocks of each stage
  jitter: 0.03  # how far off centre a crop is, as a share of the box
