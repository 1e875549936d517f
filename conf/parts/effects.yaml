effects:
  exposure_ev: 0+-0.25
  white_balance: 0+-0.06  # cool to warm
  blur_px: 0..0.8@40%
  resolution: 1  # below 1, the image is shrunk by this factor and enlarged again
  noise: 0..4@4/7  # in grey levels
  jpeg_quality: 100  # 100 leaves the image as it is
