# Every key that describes a set of images. docs/generating.md explains the notation:
#   20 constant | [0, 20] list | -30..30/5 stepped range | -30..30 uniform | 0+-15 normal
#   1..100/log uniform in the logarithm | 0..1@10% or 0..1@1/10 that draw in one case of ten, and otherwise 0
# Lists and stepped ranges span a grid; the others are drawn at random.
# A `chance` is the share of heads or images that get the thing.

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
  wear: null  # the accessories that `heads=meshes` gets, as [glasses, hats]; by default those whose chance you set
  attachments: {}  # your own meshes, as `NAME: {path: FILE, ...}`

# Drawn once for each head.
shape:
  age: 5..75
  sex: 0..1  # female to male
  african: 0.05..1/log  # the three ancestries are weights
  asian: 0.05..1/log
  european: 0.05..1/log
  build: 0..1  # lean to heavy
  spread: 1  # of individual features; 1 matches scanned people
  asymmetry: 1  # how far the two sides differ, on top of `spread`
skin:
  tone: 0..1  # lightest to darkest
  redness: 0..1
  undertone: 0..1  # pink to yellow and olive
  shine: 0..1  # matte to oily
  blemishes: 0..1  # mottling, pimples in youth and sun spots in age
  moles: 0..1
  scars: 0.3..1@8%
  birthmarks: 0.2..1@2%
  freckles: 0..1@1/3
  wrinkles: 0.5..1.3  # as a multiple of what the age brings
makeup:
  chance: 0.2
  strength: 0.3..1
eyes:
  color: 0..1  # blue, grey, green, hazel, then from 0.4 ever darker brown; darker skin leaves out the lighter ones
  pupil: 0.1..0.7  # 2.2 to 6.4 mm across
  redness: 0..1  # of the white's veins and corners
teeth:
  stain: 0..1  # bleached to yellowed
  size: 0..1
  crookedness: 0..1@60%
  gap: 0..1@10%  # between the upper front teeth, up to 2 mm
hair:
  chance: 0.97
  color: 0..1  # fair to black; also for brows and facial hair
  length: 0..1
  volume: 0..1
  fringe: 0..1@35%
  curl: 0..1@88%  # straight to tightly coiled; between the ends it follows ancestry
  style: auto  # by length, curl, sex and age; or buzz, crop, side_part, slicked, spiky, shaggy, bob, long, afro,
  # cornrows, braids, locs, bun, ponytail, bald
  dyed: 0.3  # the chance that a woman's hair is bleached, streaked or dyed; a man's seldom is
  balding: 0..1  # how soon the hairline recedes and the crown thins, which they do as men age
facial_hair:
  chance: 0.2
  density: 0.2..1
  style: auto  # or stubble, moustache, goatee, full, long
clothes:
  kind: auto  # by sex and age; or t_shirt, v_neck, shirt, polo, suit, blazer, jumper, roll_neck, hoodie, jacket,
  # jersey, vest or dress
  prints: 0.3  # the chance of stripes, checks, dots, flowers, camouflage or lettering
  scarf: 0.04
  necklace: 0.25  # the chance for a woman whose neck is bare; men wear fewer
# The accessories. With `kind: auto`, each kind is about as common as in everyday photos.
glasses:
  chance: 0.18
  dark: 0.15  # the chance that they are sunglasses
  kind: auto  # or rectangular, round, wire, half_rim, rimless, aviator, cat_eye, wrap
hats:
  chance: 0.1
  kind: auto  # or cap, beanie, brimmed, sun_hat, peaked_cap, hard_hat, cycling_helmet, sports_helmet,
  # military_helmet, hood, headscarf, turban, headband, bandana
masks:
  chance: 0.015
  kind: auto  # or surgical, cloth, respirator
  lowered: 0.2  # the chance that it is worn under the nose or on the chin
headphones:
  chance: 0.015  # they are left off where the headwear is in their way
  kind: auto  # or over_ear, on_ear, headset
earrings:
  chance: 0.12  # women get them more often than men; they are left off where the ears are covered
  kind: auto  # or stud, hoop, drop

# What is drawn again for each of a person's outfits.
redraw:
  look: []  # any of the groups and keys above, each with an optional chance: [hats, hair.color@15%]
  every: 1  # images of a person that share one outfit; more render faster
  age_years: 0  # the most by which an outfit's age differs from the person's; less below the age of 30;
  # build, tan and brows wander with it

# Drawn once for each view.
expression:
  strength: 0..1  # of a mood drawn at random: speech, a frown, a squint, surprise, a pout and so on
  smile: 0..1@50%  # closed, lopsided or broad; with `mouth_open`, laughter
  mouth_open: 0..1@25%  # as in a vowel, a gasp or a shout
  blink: 0..1@10%
  gaze_yaw_deg: 0+-9
  gaze_pitch_deg: 0+-5
  eye_contact: 0  # the share of the way by which the gaze then turns to the camera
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
  infrared: false  # a grey image in the near infrared, where skin, irises, hair and dyes are lighter
  calibration: null  # a file from OpenCV's calibration, which sets the next two keys and the image's size
  matrix: null  # [fx, fy, cx, cy] as OpenCV has them; it takes the place of `focal_mm`
  distortion: null  # OpenCV's 4, 5, 8, 12 or 14 coefficients, as [k1, k2, p1, p2, k3]
driver:
  seated: false  # people sit in a car, whose camera is fixed; these keys then place them, and the camera's do not
  side: left  # of the car, on which the driver sits; or right
  camera_distance_m: 0.52  # from the usual place of the face
  camera_azimuth_deg: 10  # from straight ahead, towards the middle of the car
  camera_elevation_deg: -15
  left_m: 0+-0.035  # of the eyes, from their usual place
  up_m: 0+-0.03
  forward_m: 0+-0.04
  glance: auto  # mostly the road; or road, instruments, console, rear_mirror, near_mirror, far_mirror, window,
  # passenger or lap; with none, which is what setting a pose or a gaze chooses, those keys aim the head and the eyes
  drowsiness: 0.2..1@30%  # the lids droop, blinks are slow, and the driver yawns and nods off
  daylight: 0..0.4@50%  # how bright the windows of `background.kind=cabin` are
crowd:
  faces: 1  # 0 gives images with no face
  layout: grid  # several shrink to fit, and those behind stand up to 1.65 times as far away;
  # or scattered: each person draws a `camera.face_size` and a place, on the floor while there is room
  overlap: 0.5  # a scattered person draws again rather than cover more than this share of a face
hands:
  chance: auto  # that a hand is raised to the face or beside it; auto is 0.08, or 0 where occluders.chance is 0
  kind: auto  # or chin, cheek, mouth, forehead, fist, wave, point, cheer, call, phone, cup or microphone
occluders:
  chance: 0.1
  size: 0.2..0.5  # as a share of the box
  kind: auto  # or microphone, pole, leaves, paper, sign, bottle, ball or hand
background:
  kind: procedural  # built-in places, each with an environment map that lights the heads; or plain or cabin
  path: null  # a folder of photos to use in place of the built-in places
  environments: null  # an equirectangular .hdr or .exr, or a folder of them, to light the heads and lie behind them
  level: 0.5  # the grey of a plain background
  blur: 0.022..0.08/log@85%  # the disc by which a place is out of focus, as a share of the image's longer side

# Drawn for each image.
light:
  kind: directional  # or point; or on_camera, a point light beside the lens
  azimuth_deg: 0+-34  # the environment map is turned so that its sun, window or lamp lies here
  elevation_deg: 25+-16
  intensity: 0.2..0.95
  size_deg: 0  # the key light's angular diameter, which softens its shadows; 0 takes that of the map's own source
  distance_m: 0.6..2  # of a point light; one on the camera has its `intensity` at this distance
  offset_m: 0.03  # of a light on the camera, to the right of the lens
  tint: 0.02..0.12  # how far each light's colour strays from white, at random and towards the map's
  shadows: true
  ambient: 0.02..0.14
  sky: 0.25..0.75  # soft light: the environment map without its source, or else light from above
  from_environment: false  # the map sets the key light's elevation, and how `intensity` and `sky` divide their sum
  extra_count: 1  # more lights, from anywhere
  extra_intensity: 0..0.45@60%
  extra_shadows: false
effects:
  exposure_ev: 0+-0.3
  white_balance: 0.03+-0.1  # cool to warm
  tint: 0+-0.04  # magenta to green
  blur_px: 0.25..0.9@60%
  resolution: 1  # below 1, the image is shrunk by this factor and enlarged again
  noise: 0..4@4/7  # in grey levels
  jpeg_quality: 100  # 100 leaves the image as it is
  metering: 0.25..0.65  # how far the exposure adapts to the faces' brightness; at 1 all come out equally bright
  contrast: 0.1..0.9  # of the tone curve, from -1 to 1
  shoulder: 0.3..1  # how gently highlights roll off; at 0 they clip
  flare: 0..0.06@60%  # the share of the light that strays in the lens, and veils dark things near bright ones
  saturation: 0.85..1.25
  sharpen: 0..0.7@25%  # the strength of an unsharp mask
  aperture_mm: 0..25@40%  # the lens's opening, which sets the depth of field; 0 is a pinhole
  motion_px: 0..4@10%  # the length of the motion blur
  motion_deg: -90..90  # its direction, anticlockwise from level

labels:
  landmarks: true
  weights: true  # identity and expression
  maps: []  # any of depth, normals, albedo, segmentation, instances, correspondence, alpha

hooks:  # your own functions, as `NAME: {function: FILE.py:FUNCTION, ARGUMENT: VALUE}`
  effects: {}  # each takes the image, and returns a new one
  face_labels: {}  # each takes a face's labels, and returns one more
  labels: {}  # each takes the sample, and returns one more label
