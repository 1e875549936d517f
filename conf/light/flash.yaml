# A flash on the camera.
kind: point
azimuth_deg: 0+-2
elevation_deg: 2..10
intensity: 0.8..1.2
size_deg: 2
distance_m: 1..3
ambient: 0.02..0.08
sky: 0.05..0.25
extra_count: 0
