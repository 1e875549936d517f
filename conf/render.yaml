defaults:
  - scene
  - _self_
  - experiment: null
  - choices
  - splits: null

out: null  # a new folder under outputs/
jobs: null  # one process for each core
cluster: null  # a Dask scheduler to render on, as tcp://HOST:8786

audit:  # each scene is shown again with one thing changed at a time; `task=audit` fills this in
  factors: {}  # the levels of any scene keys, as `pose: {yaw_deg: [0, 30, 60]}`; null drops a factor
  only: null  # the factors to keep, as [skin.tone, pose.yaw_deg]
  crossed: []  # pairs of factors that are also changed together, as [[skin.tone, light.intensity]]

format: png  # or jpeg
quality: 95  # of JPEG files
splits:  # the shares of the people and the images that are held out; the rest is `train`
  validation: 0
  test: 0
