effects:
  exposure_ev: 0+-0.3
  white_balance: 0.03+-0.1  # cool to warm
  tint: 0+-0.04  # magenta to green
  blur_px: 0.25..0.9@60%
  resolution: 1  # below 1, the image is shrunk by this factor and enlarged again
  noise: 0..4@4/7  # in grey levels
  jpeg_quality: 100  # 100 leaves the image as it is
  metering: 0.25..0.65  # how far the exposure adapts to the faces' brightness; at 1 all come out equally bright
  contrast: 0.1..0.9  # of the tone curve, from -1 to 1
  shoulder: 0.3..1  # how gently highlights roll off; at 0 they clip
  flare: 0..0.06@60%  # the share of the light that strays in the lens, and veils dark things near bright ones
  saturation: 0.85..1.25
  sharpen: 0..0.7@25%  # the strength of an unsharp mask
  aperture_mm: 0..25@40%  # the lens's opening, which sets the depth of field; 0 is a pinhole
  motion_px: 0..4@10%  # the length of the motion blur
  motion_deg: -90..90  # its direction, anticlockwise from level
