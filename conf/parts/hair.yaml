hair:
  chance: 0.97
  color: 0..1  # fair to black; also for brows and facial hair
  length: 0..1
  volume: 0..1
  fringe: 0..1@35%
  curl: 0..1@88%  # straight to tightly coiled; between the ends it follows ancestry
  style: auto  # by length, curl, sex and age; or buzz, crop, side_part, slicked, spiky, shaggy, bob, long, afro,
  # cornrows, braids, locs, bun, ponytail, bald
  dyed: 0.3  # the chance that a woman's hair is bleached, streaked or dyed; a man's seldom is
  balding: 0..1  # how soon the hairline recedes and the crown thins, which they do as men age
facial_hair:
  chance: 0.2
  density: 0.2..1
  style: auto  # or stubble, moustache, goatee, full, long
