# @package _global_
# The detector that ships as assets/detector.npz. Its scanner is the default's: with more training, it drops hard faces.
count: 36000
heads: {images: 6}
light:  # normal draws are clipped at 0, so some faces get a key light and almost nothing else
  azimuth_deg: 0+-50
  elevation_deg: 17+-28
  ambient: 0.005..0.2
  sky: 0.17+-0.35
  extra_intensity: 0.05+-0.2
expression: {gaze_pitch_deg: -4+-6}
detector:
  false_alarms: [0.1, 0.02, 0.005]
  leeway: [-0.25, 1.5, 0.25]
  copies: 3
  faces: 36000
  component_rounds: 1
  images: 1400
  keep: 20000
  grow: {samples: 4000}
  units: {epochs: 4}
  augment: {harsh: 0.25, mask: 0.1, cut: 0.2}
  critic: {images: 4500, zero: 1.5, network: {steps: 12000}}
  points: {faces: 30000}
