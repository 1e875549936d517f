background:
  kind: procedural  # built-in places, each with an environment map that lights the heads; or plain
  path: null  # a folder of photos to use in place of the built-in places
  environments: null  # an equirectangular .hdr or .exr, or a folder of them, to light the heads and lie behind them
  level: 0.5  # the grey of a plain background
  blur: 0.022..0.08/log@85%  # the disc by which a place is out of focus, as a share of the image's longer side
light:
  kind: directional  # or point
  azimuth_deg: 0+-34  # the environment map is turned so that its sun, window or lamp lies here
  elevation_deg: 25+-16
  intensity: 0.2..0.95
  size_deg: 0  # the key light's angular diameter, which softens its shadows; 0 takes that of the map's own source
  distance_m: 0.6..2  # of a point light
  tint: 0.02..0.12  # how far each light's colour strays from white, at random and towards the map's
  shadows: true
  ambient: 0.02..0.14
  sky: 0.25..0.75  # soft light: the environment map without its source, or else light from above
  from_environment: false  # the map sets the key light's elevation, and how `intensity` and `sky` divide their sum
  extra_count: 1  # more lights, from anywhere
  extra_intensity: 0..0.45@60%
  extra_shadows: false
