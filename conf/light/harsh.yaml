azimuth_deg: -100..100
elevation_deg: -20..50
intensity: 1..1.8
ambient: 0.01..0.06
sky: 0..0.05
extra_count: 0
size_deg: 0.5..3
