# @package _global_
# The detector that ships as assets/detector.npz.
count: 36000
heads: {images: 6}
detector:
  false_alarms: [0.1, 0.02, 0.005]
  copies: 3
  faces: 40000
  component_rounds: 1
  images: 2000
  keep: 24000
  grow: {samples: 6000}
  units: {epochs: 4}
  scanner: {faces: 14000, images: 250}
  points: {faces: 30000}
