defaults:
  - scene
  - _self_
  - experiment: null
  - choices
  - splits: null

out: null  # a new folder under outputs/
jobs: null  # one process for each core
cluster: null  # a Dask scheduler to render on, as tcp://HOST:8786

format: png  # or jpeg
quality: 95  # of JPEG files
splits:  # the shares of the people and the images that are held out; the rest is `train`
  validation: 0
  test: 0
