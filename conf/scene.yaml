# Every key that describes a set of images. docs/generating.md explains the notation:
#   20 constant | [0, 20] list | -30..30/5 stepped range | -30..30 uniform | 0+-15 normal
#   1..100/log uniform in the logarithm | 0..1@10% or 0..1@1/10 that draw in one case of ten, and otherwise 0
# Lists and stepped ranges span a grid; the others are drawn at random.
# A `chance` is the share of heads or images that get the thing.

count: null  # a grid whole, or 1000 random draws
seed: 0
renderer: cpu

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
skin:
  tone: 0..1  # lightest to darkest
  redness: 0..1
  shine: 0..1  # matte to oily
  blemishes: 0..1
  freckles: 0..1@1/3
  wrinkles: 0.5..1.3  # as a multiple of what the age brings
makeup:
  chance: 0.2
  strength: 0.3..1
hair:
  chance: 0.95
  color: 0..1  # fair to black; also for brows and facial hair
  length: 0..1
  volume: 0..1
  fringe: 0..1@40%
  curl: 0..1@10/17
facial_hair:
  chance: 0.2
  density: 0.2..1
glasses:
  chance: 0.18
  dark: 0.15  # the chance that they are sunglasses
hats:
  chance: 0.1

# What is drawn again for each of a person's outfits.
redraw:
  look: []  # any of the groups and keys above, or clothes, each with an optional chance: [hats, hair.color@15%]
  every: 1  # images of a person that share one outfit; more render faster
  age_years: 0  # the most by which an outfit's age differs from the person's; less below the age of 30

# Drawn once for each view.
expression:
  strength: 0..1  # of a mood drawn at random: a frown, surprise, a pout and so on
  smile: 0..1@50%
  mouth_open: 0..1@25%
  blink: 0..1@10%
  gaze_yaw_deg: 0+-9
  gaze_pitch_deg: 0+-5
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
occluders:
  chance: 0.1
  size: 0.2..0.5  # as a share of the box
background:
  kind: procedural  # or plain
  path: null  # a folder of photos to use in place of the procedural pictures
  level: 0.5  # the grey of a plain background

# Drawn for each image.
light:
  kind: directional  # or point
  azimuth_deg: 0+-45
  elevation_deg: -10..60
  intensity: 0.35..1.1
  distance_m: 0.6..2  # of a point light
  tint: 0..0.15  # how far each light's colour strays from white
  shadows: true
  ambient: 0.06..0.3
  sky: 0.1..0.6  # soft light from above
  extra_count: 1  # more lights, from anywhere
  extra_intensity: 0..0.35
  extra_shadows: false
effects:
  exposure_ev: 0+-0.25
  white_balance: 0+-0.06  # cool to warm
  blur_px: 0..0.8@40%
  resolution: 1  # below 1, the image is shrunk by this factor and enlarged again
  noise: 0..4@4/7  # in grey levels
  jpeg_quality: 100  # 100 leaves the image as it is

labels:
  landmarks: true
  weights: true  # identity and expression
  maps: []  # any of depth, normals, albedo, segmentation, instances, correspondence
