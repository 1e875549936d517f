# @package _global_
defaults:
  - /task/detection@_global_
  - /task/detection@_global_.test
  - _self_

count: 3000
test: {count: 150}
network:
  _target_: facewright.train.networks.detector.DetectorRecipe
  samples: 170000  # augmented examples in all
  quick: {count: 1200, samples: 80000, batch: 32}  # what `experiment=quick` takes instead
  batch: 32
  side_px: 128  # of an example, which is a mosaic of four tiles
  widths: [16, 32, 64, 96]  # the channels of each stage; the first has half the resolution
  blocks: [0, 1, 1, 1]  # the residual blocks of each stage
  smallest_px: 10  # the range of boxes that the layers learn; larger faces are found in shrunken copies
  largest_px: 44
  centred: 0.65  # the share of the tiles that are cut around a face
  decoys: 0.12  # the share that show a part of a head, so that the renderer's style alone makes no face
  roll_deg: 10  # the standard deviation of a tile's turn
