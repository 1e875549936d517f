# @package _global_
defaults:
  - /task/landmarks@_global_
  - /task/landmarks@_global_.test
  - _self_

count: 24000
test: {count: 400}
network:
  _target_: facewright.train.networks.landmarks.LandmarkRecipe
  samples: 1000000  # augmented examples in all
  quick: {count: 6000, samples: 200000, batch: 64}  # what `experiment=quick` takes instead
  side_px: 96  # of the crop
  box_px: 64  # of the face's box within it
  widths: [32, 64, 128, 192]  # the channels of each stage; the first has a quarter of the resolution
  blocks: [1, 1, 1, 1]  # the residual blocks of each stage
  jitter: 0.03  # how far off centre a crop is, as a share of the box
