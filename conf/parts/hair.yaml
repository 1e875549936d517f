hair:
  chance: 0.95
  color: 0..1  # fair to black; also for brows and facial hair
  length: 0..1
  volume: 0..1
  fringe: 0..1@40%
  curl: 0..1@10/17
facial_hair:
  chance: 0.2
  density: 0.2..1
