tint: 0.6..1
intensity: 0.4..0.9
ambient: 0.03..0.12
sky: 0..0.2
extra_count: 2
extra_intensity: 0.4..0.8
extra_shadows: true
