renders: 200  # of each person
strangers: 900  # renders of other built-in heads: half are negatives, and half set the threshold for naming
strangers_named: 0.02  # the share of those that pass the threshold

window: {side_px: 96, box_px: 76}
features:
  kind: gradients  # or grey, the papers' histogram-equalised grey values
  orientations: 12
  ridges: 1
  floor: 2
  smooth: false
cost: 10  # the SVMs' C
knock_out: 0  # the share of components that are covered in extra copies of the combiner's faces

grow:
  features: {kind: grey, orientations: 12, ridges: 1, floor: 2, smooth: false}
  start_px: 6
  steps: 24
  cost: 1
  samples: 900
