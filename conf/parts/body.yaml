clothes:
  prints: 0.3
hands:
  chance: 0
occluders:
  chance: 0.1
  size: 0.2..0.5  # as a share of the box
