# The scene at the root describes every training render. `test` is a scene of its own.
defaults:
  - scene
  - scene@test
  - detector: default
  - identifier: grown
  - people: builtin
  - _self_
  - experiment: null
  - components: null
  - choices
  - choices@test

paired: false  # a model learns more from a grid whose cells each have draws of their own
out: null  # a new folder under outputs/
jobs: null  # one worker for each core
cluster: null  # a Dask scheduler to render and grow components on, as tcp://HOST:8786
study: null  # a paper's comparisons; its experiment sets this
dataset: null  # a folder from `facewright render`, for the detector to learn from in place of new renders
benchmark: null  # WIDER FACE or 300-W as downloaded, on which the detector is scored too

count: 10000  # renders for the detector
pose: {yaw_deg: 0+-45, pitch_deg: 0+-13}
camera: {face_size: 0.42..0.52, grey: true}
expression: {smile: 0..1@10/17, mouth_open: 0..0.8@8/23}
facial_hair: {chance: 0.3}
light: {intensity: 0.35..1.4, ambient: 0.03..0.3, sky: 0.05..0.6}
labels: {weights: false}

negatives:
  path: null  # a folder of photos with no faces, to use with the few that come with Facewright
  photo_share: 0.25  # of the pictures that non-faces are made from; the others are procedural
  render_share: 0.15  # of the non-face images: mosaics of upturned faces, hair and shoulders

# Those whom the identifier learns to name. The keys are those of `heads`.
people:
  path: null
  images: 8
  seed: 1001
  preset: null
  points: {}

test:
  heads: {images: 4}
  pose: {yaw_deg: -36..36}
  camera: {grey: true}
  occluders: {chance: 0}
  labels: {weights: false}
