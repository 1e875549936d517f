azimuth_deg: 0
elevation_deg: 30
intensity: 0.75
distance_m: 1
tint: 0
ambient: 0.3
sky: 0
extra_count: 0
