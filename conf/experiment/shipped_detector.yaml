# @package _global_
# With `network=detector`, the recipe of the shipped file: longer, with more profiles, covers, hands and hard light.
count: 5000
pose: {yaw_deg: 0+-50, extra_yaw_deg: -180..180@16%, pitch_deg: 0+-17}
hats: {chance: 0.24}
masks: {chance: 0.06}
occluders: {chance: 0.2}
hands: {chance: 0.35}
crowd: {overlap: 0.45}
light: {azimuth_deg: 0+-48, sky: 0.06..0.75}
effects: {metering: 0..0.6}
negatives: {count: 1500}
network:
  samples: 640000
  smallest_px: 8
  roll_deg: 13
  augment: {occluder: 0.4, cover: 0.3, grey: 0.22, dim: 0.08}
