# @package _global_
# The detector that ships as assets/detector.npz. Its scanner is the default's: with more training, it drops hard faces.
count: 32000
heads: {images: 6}
light:  # normal draws are clipped at 0, so some faces get a key light and almost nothing else
  azimuth_deg: 0+-50
  elevation_deg: 25+-26
  ambient: 0.01..0.25
  sky: 0.28+-0.3
  extra_intensity: 0.12+-0.17
detector:
  false_alarms: [0.1, 0.02, 0.005]
  copies: 3
  faces: 36000
  component_rounds: 1
  images: 1400
  keep: 20000
  grow: {samples: 4000}
  units: {epochs: 4}
  augment: {mask: 0.1, cut: 0.15}
  points: {faces: 30000}
