skin:
  tone: 0..1  # lightest to darkest
  redness: 0..1
  undertone: 0..1  # pink to yellow and olive
  shine: 0..1  # matte to oily
  blemishes: 0..1  # mottling, pimples in youth and sun spots in age
  moles: 0..1
  scars: 0.3..1@8%
  birthmarks: 0.2..1@2%
  freckles: 0..1@1/3
  wrinkles: 0.5..1.3  # as a multiple of what the age brings
makeup:
  chance: 0.2
  strength: 0.3..1
