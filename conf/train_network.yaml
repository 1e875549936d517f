# `facewright train network=...`. The scene at the root describes the training renders, and `test` is a scene of its
# own. The network's file gives both their task's preset, and the recipe under `network`.
defaults:
  - scene
  - scene@test
  - _self_
  - network: detector
  - experiment: null
  - choices
  - choices@test

paired: false  # a model learns more from a grid whose cells each have draws of their own
out: null  # a new folder under outputs/
jobs: null  # one worker for each core
cluster: null  # a Dask scheduler to render on, as tcp://HOST:8786
dataset: null  # a folder from `facewright render`, to learn from in place of new renders
benchmark: null  # WIDER FACE, 300-W or LFW as downloaded, on which the network is scored too

# Pictures with no face are made into backgrounds, occluders and overlays.
negatives:
  path: null  # a folder of photos with no faces, to use with the few that come with Facewright
  photo_share: 0.25  # of the pictures; the others are procedural
  count: 400

effects: {exposure_ev: 0, white_balance: 0, tint: 0, blur_px: 0, noise: 0, sharpen: 0, motion_px: 0}  # `network.augment` draws these anew
labels: {weights: false}

# What all networks' recipes share.
network:
  batch: 128
  learning_rate: 0.02  # of the optimiser Muon; it rises for a moment, holds, and then falls to 0
  weight_decay: 0.05
  augment:  # the chance of each change to an example
    background: 0.7  # another picture is put behind the people
    occluder: 0.3  # a blob covers part of a face
    cover: 0  # or else about half of it is hidden, as by a mask or a sign
    overlay: 0.5  # a faint picture over everything
    uneven_light: 0.7
    color: 0.9  # another saturation and white balance
    grey: 0.12
    tone: 0.9  # another gamma and white level
    dim: 0  # much less contrast, as in the dark or in haze
    blur: 0.45  # defocus, motion or low resolution
    tiny: 0  # or else the face keeps only 9 to 24 pixels across
    sharpen: 0.25
    noise: 0.5
    jpeg: 0.2
