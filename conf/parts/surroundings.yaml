background:
  kind: procedural  # or plain
  path: null  # a folder of photos to use in place of the procedural pictures
  level: 0.5  # the grey of a plain background
light:
  kind: directional  # or point
  azimuth_deg: 0+-45
  elevation_deg: -10..60
  intensity: 0.35..1.1
  distance_m: 0.6..2  # of a point light
  tint: 0..0.15  # how far each light's colour strays from white
  shadows: true
  ambient: 0.06..0.3
  sky: 0.1..0.6  # soft light from above
  extra_count: 1  # more lights, from anywhere
  extra_intensity: 0..0.35
  extra_shadows: false
