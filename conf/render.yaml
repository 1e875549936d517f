defaults:
  - scene
  - _self_
  - experiment: null
  - choices
  - sequence: null
  - splits: null

out: null  # a new folder under outputs/
jobs: null  # one process for each core
cluster: null  # a Dask scheduler to render on, as tcp://HOST:8786

sequence:  # video in place of stills: the person, the outfit, the place and the light stay, and the person moves
  frames: 1  # in each sequence; 1 gives stills
  fps: 30
  # Drawn for each person in each sequence.
  head: 0.6..1.3  # how much the head sways and follows the eyes
  gaze_deg: 4..14  # how far the eyes wander from the drawn gaze
  blinks_per_minute: 10..26
  speech: 0.6..1@50%  # how widely the mouth moves in speech

audit:  # each scene is shown again with one thing changed at a time; `task=audit` fills this in
  factors: {}  # the levels of any scene keys, as `pose: {yaw_deg: [0, 30, 60]}`; null drops a factor
  only: null  # the factors to keep, as [skin.tone, pose.yaw_deg]
  crossed: []  # pairs of factors that are also changed together, as [[skin.tone, light.intensity]]

format: png  # or jpeg
quality: 95  # of JPEG files
splits:  # the shares of the people and the images that are held out; the rest is `train`
  validation: 0
  test: 0
