skin:
  tone: 0..1  # lightest to darkest
  redness: 0..1
  shine: 0..1  # matte to oily
  blemishes: 0..1
  freckles: 0..1@1/3
  wrinkles: 0.5..1.3  # as a multiple of what the age brings
makeup:
  chance: 0.2
  strength: 0.3..1
