# @package _global_
# Huang, Blanz and Heisele (2002). docs/results.md has the results, and docs/papers.md says where the data differ.
defaults:
  - /papers/common
  - /papers/scene@test
  - override /people: six
  - _self_

count: 7700
pose: {yaw_deg: 0..34/2}
light: {azimuth_deg: -90..90/15, elevation_deg: 0..75/15, intensity: 0.5, ambient: 0.5}
test:
  light: {intensity: 0.5, ambient: 0.5}

detector:
  grow:
    criterion: bound
    steps: 16
    # The paper's components start from these, each beside the nearest reference point: [right, left, up, down].
    sizes:
      - [5, 5, 4, 4]  # right eye
      - [5, 5, 4, 4]  # left eye
      - [5, 5, 4, 4]  # right eyebrow
      - [5, 5, 4, 4]  # left eyebrow
      - [5, 5, 9, 0]  # between the eyebrows, above nose_bridge
      - [4, 4, 12, 0]  # the bridge of the nose, above nose
      - [4, 4, 5, 4]  # right side of the nose
      - [4, 4, 5, 4]  # left side of the nose
      - [4, 4, 4, 4]  # right lip
      - [4, 4, 4, 4]  # left lip
      - [4, 4, 2, 6]  # the centre of the mouth, below upper_lip
      - [13, 13, 8, 3]  # the entire mouth, around lower_lip
      - [5, 5, 5, 5]  # right cheek
      - [5, 5, 5, 5]  # left cheek
identifier:
  machine: {distances: true}
  combiner: {kind: stacked}
  stacked_margin: 1.8  # real strangers score higher on grey values
  global_px: 0

study:
  kind: huang2002
  photos: 2
  detectors: {non_faces: 13655, bootstrapped: 0}
  # The ten for recognition: all but the cheeks, and the two that lie within others.
  stacked: [right_eye, left_eye, right_eyebrow, left_eyebrow, nose, right_nostril, left_nostril, right_mouth_corner, left_mouth_corner, lower_lip]
  cost: ${identifier.machine.cost}
  roll_deg: 4
  scenes:
    ambient:
      light: {azimuth_deg: 0, elevation_deg: 0, intensity: 0, ambient: 1}
    directed: {}
    regular:
      pose: {yaw_deg: -36..36/6}
      light: {kind: point, azimuth_deg: -112.5..97.5/30, elevation_deg: -22.5..67.5/30}
    rotated:
      pose: {yaw_deg: '${study.scenes.regular.pose.yaw_deg}', roll_deg: '${study.roll_deg}'}
      light: ${..regular.light}
