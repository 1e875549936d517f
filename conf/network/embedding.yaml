# @package _global_
defaults:
  - /task/recognition@_global_
  - /task/recognition@_global_.test
  - _self_

count: 48000
test: {count: 960}
network:
  _target_: facewright.train.networks.embedding.EmbeddingRecipe
  samples: 1200000  # augmented examples in all
  quick: {count: 12000, samples: 240000, batch: 64}  # what `experiment=quick` takes instead
  side_px: 64  # of the aligned crop
  widths: [16, 32, 64, 128]  # the channels of each stage; the first has half the resolution
  blocks: [0, 1, 2, 1]  # the residual blocks of each stage
  dimensions: 128
  scale: 20  # of the cosines in the softmax
  margin: 0.16  # by which the right person's cosine must win
  jitter: 0.02  # how far off centre a crop is, as a share of its side
