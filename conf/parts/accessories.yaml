glasses:
  chance: 0.18
  dark: 0.15  # the chance that they are sunglasses
hats:
  chance: 0.1
masks:
  chance: 0
headphones:
  chance: 0
earrings:
  chance: 0
