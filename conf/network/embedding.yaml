# @package _global_
defaults:
  - /task/recognition@_global_
  - /task/recognition@_global_.test
  - _self_

count: 54000
# Many people in a few small images each teach more than a few people in many.
heads: {images: 6}
redraw:
  look: [hair@60%, hair.balding@0%, hair.dyed@0%, hair.chance@5%, hair.color@5%, hair.curl@10%, facial_hair@15%, makeup@40%, glasses@15%, hats, masks, headphones, earrings@60%, clothes, eyes.pupil, skin.shine]
  every: 2
shape: {spread: 1.5, age: 22..80}
glasses: {chance: 0.22}
facial_hair: {chance: 0.25}
hats: {chance: 0.06}
camera: {width: 96, height: 96, face_size: 0.55..0.6, shift_y: 0.03}
test: {count: 960}
network:
  _target_: facewright.train.networks.embedding.EmbeddingRecipe
  samples: 900000  # augmented examples in all
  quick: {count: 15000, samples: 220000, batch: 64}  # what `experiment=quick` takes instead
  learning_rate: 0.01
  side_px: 64  # of the aligned crop
  widths: [16, 32, 64, 128]  # the channels of each stage; the first has half the resolution
  blocks: [0, 1, 2, 1]  # the residual blocks of each stage
  dimensions: 512
  scale: 20  # of the cosines in the softmax
  margin: 0.16  # by which the right person's cosine must win
  jitter: 0.02  # how far off centre a crop is, as a share of its side
