# @package _global_
# With `network=detector`, the recipe of the shipped file: twice as long, with more profiles, covers and hard light.
count: 4000
pose: {yaw_deg: 0+-45, pitch_deg: 0+-16}
masks: {chance: 0.08}
occluders: {chance: 0.2}
light: {azimuth_deg: 0+-48, sky: 0.06..0.75}
effects: {metering: 0..0.6}
network:
  samples: 350000
  augment: {occluder: 0.55, grey: 0.2}
