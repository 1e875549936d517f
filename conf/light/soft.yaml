intensity: 0..0.2
shadows: false
ambient: 0.15..0.4
sky: 0.6..1.1
extra_count: 0
size_deg: 60
