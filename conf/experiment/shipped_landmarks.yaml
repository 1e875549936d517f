# @package _global_
# With `network=landmarks`, the recipe of the shipped file. It also judges the detector's finds, so it meets more
# profiles, and faces that are covered, dim or tiny.
count: 20000
pose: {extra_yaw_deg: -90..90@20%, pitch_deg: 0+-14}
hats: {chance: 0.14}
masks: {chance: 0.03}
negatives: {count: 800}
network:
  samples: 850000
  augment: {cover: 0.1, dim: 0.04, tiny: 0.1, grey: 0.18}
