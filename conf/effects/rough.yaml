exposure_ev: 0+-0.8
white_balance: 0+-0.2
blur_px: 0..1.5@75%
resolution: 0.25..1
noise: 0..10
jpeg_quality: 20..95
