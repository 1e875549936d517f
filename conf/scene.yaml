# Every key that describes a set of images. docs/generating.md explains the notation:
#   20 constant | [0, 20] list | -30..30/5 stepped range | -30..30 uniform | 0+-15 normal
#   1..100/log uniform in the logarithm | 0..1@10% or 0..1@1/10 that draw in one case of ten, and otherwise 0
# Lists and stepped ranges span a grid; the others are drawn at random.
# A `chance` is the share of heads or images that get the thing.

defaults:
  - /parts/skin@_here_
  - /parts/hair@_here_
  - /parts/accessories@_here_
  - /parts/organs@_here_
  - /parts/body@_here_
  - /parts/surroundings@_here_
  - /parts/effects@_here_
  - _self_

count: null  # a grid whole, or 1000 random draws
seed: 0
renderer: cpu
paired: true  # the cells of a person's grid share their random draws; with false, each cell has its own

heads:
  kind: builtin
  path: null
  count: null  # people in all; by default a grid takes one (or every mesh), and random draws never run out
  images: 8  # random draws in a row that show one head
  seed: ${..seed}
  preset: null  # how a morphable model's folder is laid out
  points: {}  # more points, as `chin: [x, y, z]` on the mean head

# Drawn once for each head.
shape:
  age: 5..75
  sex: 0..1  # female to male
  african: 0..1  # the three ancestries are weights
  asian: 0..1
  european: 0..1
  build: 0..1  # lean to heavy
  spread: 1  # of individual features; 1 matches scanned people
  asymmetry: 1  # how far the two sides differ, on top of `spread`

# What is drawn again for each of a person's outfits.
redraw:
  look: []  # any of the groups and keys above, or clothes, each with an optional chance: [hats, hair.color@15%]
  every: 1  # images of a person that share one outfit; more render faster
  age_years: 0  # the most by which an outfit's age differs from the person's; less below the age of 30

# Drawn once for each view.
pose:
  yaw_deg: -60..60
  extra_yaw_deg: 0  # added to the yaw: -180..180@20% turns one head in five to any side
  pitch_deg: 0+-10
  roll_deg: 0+-7
  neck: 0.2..0.8  # the share of the turn that the shoulders do not follow
camera:
  width: 128
  height: 128
  focal_mm: 60..200  # as on a 35 mm camera, whose 36 mm are the image's longer side
  face_size: 0.42..0.6  # the box, as a share of the image's shorter side; it sets the distance
  distance_m: 0  # above 0, it takes the place of `face_size`
  shift_x: 0+-0.04  # from the centre, as a share of the width
  shift_y: 0.04+-0.04
  antialias: true
  grey: false
crowd:
  faces: 1  # 0 gives images with no face
  layout: grid  # several shrink to fit, and those behind stand up to 1.65 times as far away;
  # or scattered: each person draws a `camera.face_size` and a place anywhere in the image
  overlap: 0.5  # a scattered person draws again rather than cover more than this share of a face

# Drawn for each image.

labels:
  landmarks: true
  weights: true  # identity and expression
  maps: []  # any of depth, normals, albedo, segmentation, instances, correspondence, alpha
