# @package _global_
defaults:
  - /task/detection@_global_
  - /task/detection@_global_.test
  - _self_

count: 5000
test: {count: 150}
network:
  _target_: facewright.train.networks.detector.DetectorRecipe
  samples: 600000  # augmented crops in all
  quick: {count: 1200, samples: 120000}  # what `experiment=quick` takes instead
  batch: 64
  side_px: 128  # of a crop
  widths: [16, 32, 64, 96]  # the channels of each stage; the first has half the resolution
  blocks: [0, 1, 1, 2]  # the residual blocks of each stage
  smallest_px: 10  # the range of boxes that the layers learn; larger faces are found in halvings of the image
  largest_px: 72
  centred: 0.7  # the share of the crops that are cut around a face
  decoys: 0.5  # the chance that scraps of people are pasted in as non-faces
  roll_deg: 10  # the standard deviation of a crop's turn
