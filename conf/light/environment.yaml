# The environment map's own light, from any side, and nothing else.
from_environment: true
azimuth_deg: -180..180
intensity: 0.6..0.9
tint: 0.15
ambient: 0
sky: 0.5..0.8
extra_count: 0
