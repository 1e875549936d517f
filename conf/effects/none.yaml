exposure_ev: 0
white_balance: 0
blur_px: 0
resolution: 1
noise: 0
jpeg_quality: 100
