# @package _global_
# What both papers have in common: their scene, faces of 58 × 58 pixels, and equalised grey values.
defaults: [/papers/scene@_global_, _self_]

heads: {count: 100}
people:
  look:
    shape: {age: 20..45, african: 0, asian: 0, european: 1}

study:
  probes: {path: null}  # with people=photos, a folder of test photos for each person
  photos: 3  # of each person, that a head is fitted to; 0 takes built-in heads as they are
  scales: {window: '${detector.window}', largest_px: 90, count: 10}  # a test image's sizes, from the window's up
  detectors:
    images: 60  # that the non-faces are cut from
    cost: ${detector.cost}
    grow: ${detector.grow}
  # Scenes of the people, laid over the training scene or for tests over the test scene. Grids get
  # a plain background. The first stands in for photos of built-in people.
  scenes:
    photos:
      camera: {width: 400, height: 400, face_size: 0.5, grey: false}
      pose: {yaw_deg: [0, 45, 85]}
      light: {kind: directional, azimuth_deg: 0, elevation_deg: 15, intensity: 0.45, ambient: 0.5}
      labels: {landmarks: true}

# The saved models take the study's components. A coarse scan proposes their windows, and a refiner finds their points.
detector:
  views_deg: [[-36, 36]]
  false_alarms: [30]  # grey values tell faces apart less well, and would find few at the default rate
  window: {side_px: 58, box_px: 68}  # from the brows to the mouth, which is where the components of Table 1 fit
  features: {kind: grey}
  copies: 1
  cost: 1
  rounds: 1
  images: 120
  keep: 6000
  units: {width: 0}
  grow: {start_px: 3, samples: 30000, criterion: validation, mirror: false, sizes: null}
  scanner: {rolls_deg: [0], images: 40}
  points: {whole: {boxes_px: [32, 48]}, parts: {boxes_px: [80]}, faces: 3000}
identifier:
  strangers: 400
  window: ${detector.window}
  features: {kind: grey}
  machine: {kind: polynomialsvm}
  search: false
  components: null
