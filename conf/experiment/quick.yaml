# @package _global_
# The whole pipeline in seconds, to try a set-up. The models are poor.
count: 500
pose: {yaw_deg: 0+-25}
test: {count: 60}
detector:
  views_deg: [[-28, 28], [18, 60]]
  false_alarms: [1, 1]
  min_recall: 0.95
  window: {side_px: 48, box_px: 36}
  rounds: 1
  images: 16
  keep: 600
  grow: {steps: 4, samples: 400}
  scanner: {rolls_deg: [0], rounds: 1, images: 8, peaks: 1500}
  points: {whole: {boxes_px: [32, 48], probes: 40, rank: 16}, parts: {boxes_px: [64], probes: 40, rank: 24}, faces: 600}
identifier:
  renders: 24
  strangers: 60
  strangers_named: 0.1  # of so few
  grow: {steps: 3, samples: 150}
