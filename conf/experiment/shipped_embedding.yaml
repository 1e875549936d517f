# @package _global_
# With `network=embedding`, the recipe of the shipped file. It has twice the renders, so it needs less augmentation.
count: 104000
heads: {images: 8}
shape: {spread: 1.4}
expression: {smile: 0..1@50%}
pose: {yaw_deg: 0+-23}
network:
  samples: 1300000
  dimensions: 256
  augment: {occluder: 0.15, cover: 0.03, overlay: 0.2, uneven_light: 0.45, color: 0.5, tone: 0.55, blur: 0.35, sharpen: 0.1, noise: 0.25}
