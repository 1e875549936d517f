# @package _global_
# Heisele, Serre and Poggio (2007). docs/results.md has the results, and docs/papers.md says where the data differ.
defaults: [/papers/common, _self_]

count: 6843
pose: {yaw_deg: -30..30/5}
light: {azimuth_deg: -30..30, elevation_deg: 30..60}

# In place of CMU-PIE: people of every kind, with expressions, hair, beards and glasses, under any light.
test:
  shape: {age: 18..65}
  pose: {yaw_deg: -30..30, pitch_deg: 0+-5, roll_deg: 0+-3}
  light: {azimuth_deg: -70..70}

detector:
  grow: {steps: 40, mirror: true}
identifier:
  combiner: {kind: svm}
  global_px: 20
  grow: {start_px: 3, steps: 24, cost: '${study.identifiers.cost}', samples: 30000, degree: 2}

study:
  kind: heisele2007
  within_deg: 30  # of yaw: the photos that detectors are tested on, and a column of Table 2
  detectors:
    non_faces: 10209
    bootstrapped: 3445  # more, which a whole-face SVM took for faces
  detection_test:
    non_faces: 5000  # those that an LDA of 19 × 19 pixels finds most like faces,
    images: 112  # in so many images
    backgrounds: null  # a folder of photos with no faces, in place of procedural images
    shortlist: 2  # the global polynomial SVM scores the linear one's best windows, so many at each scale
    cascade:  # Viola and Jones's detector, retrained on the same windows and on its own false alarms
      stages: 15
      hit_rate: 0.995  # of each stage
      false_alarm_rate: 0.5  # a stage gets stumps until it passes no more of its non-faces,
      stumps: 100  # or has this many
      samples: 2000  # faces, and non-faces, that a stage learns from
      features: 300  # random ones, among which each stump chooses
  identifiers:
    cost: ${identifier.machine.cost}
    global_px: 40  # the side of the global component
    dimensions: 300  # of the eigenspace
    grow: ${identifier.grow}
  scenes:
    training:
      pose: {yaw_deg: -30..30/6}
      light: {azimuth_deg: -60..60/20, elevation_deg: 0..60/20}
    validation:
      pose: {yaw_deg: -33..27/6, roll_deg: [-4, 4]}
      light: {azimuth_deg: -50..50/20, elevation_deg: 10..50/20}
    test: {each: 200}  # the people's own heads, not the fitted ones, in the test scene
