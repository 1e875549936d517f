defaults:
  - scene
  - _self_
  - experiment: null
  - choices
  - splits: null

out: null  # a new folder under outputs/
jobs: null  # one process for each core
cluster: null  # a Dask scheduler to render on, as tcp://HOST:8786

paired: true  # the cells of a person's grid share their random draws; with false, each cell has its own

format: png  # or jpeg
quality: 95  # of JPEG files
splits:  # the shares of the people and the images that are held out; the rest is `train`
  validation: 0
  test: 0
