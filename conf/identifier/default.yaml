renders: 320  # of each person; in `enroll`, 0 learns from the photos alone
warps: 20  # jittered windows of each photo, and as many of its mirror image
strangers: 960  # renders of other built-in heads, each mirrored too; a quarter only set the scale and the threshold
tone: 1  # the chance that a render gets a camera's tone curve
patch: 0.3  # the chance that part of a rendered face is covered
window: {side_px: 104, box_px: 88}

features:
  kind: lightproof  # or gradients, or grey: the papers' histogram-equalised grey values
  orientations: 8
  ridges: 1
  floor: 2

machine:
  kind: ridge  # least squares; or linearsvm, or polynomialsvm of the second degree
  damping: 0.15  # ridge: as a share of the features' variance
  background_weight: 6  # ridge: the strangers count as this many people
  cost: 10  # the SVMs' C
  distances: false  # whether the SVMs' outputs are distances from their hyperplanes
  samples: 8000  # the most windows that a polynomial SVM learns from

search: true  # whether each component takes its best output over small shifts and zooms

combiner:
  kind: mean  # of the calibrated outputs; or the papers' vote, product, sum, svm or stacked
  knock_out: 0  # svm: the share of components that are covered in extra copies of its faces

# A name needs more evidence than all but this share of the unseen strangers have,
strangers_named: 0.005
# and more than a margin, given for some sizes of gallery. Real strangers score higher than built-in ones, and the
# more so the fewer real people there are to learn against. In `train`, the margin applies only if `people.real` is true.
margins: [[1, 2.0], [2, 1.5], [5, 1.02], [12, 0.68], [30, 0.62], [100, 0.58]]
stacked_margin: 1.15  # times as much for stacked features, whose one output varies less among built-in strangers

global_px: 24  # the global component's reach from the window's centre; 0 leaves it out
# Each point's reach to the image's left and right, up and down; null grows them on the people.
# These were grown on built-in heads, by `python benchmarks/identify_shapes.py`.
components:
  - [10, 14, 18, 14]  # right_eye
  - [14, 10, 18, 14]  # left_eye
  - [10, 14, 14, 18]  # right_eyebrow
  - [14, 10, 14, 18]  # left_eyebrow
  - [18, 10, 18, 10]  # nose_bridge
  - [18, 10, 18, 10]  # nose
  - [14, 10, 10, 22]  # right_nostril
  - [10, 14, 10, 22]  # left_nostril
  - [10, 10, 18, 18]  # right_mouth_corner
  - [10, 10, 18, 18]  # left_mouth_corner
  - [10, 10, 22, 14]  # upper_lip
  - [10, 10, 26, 10]  # lower_lip
  - [10, 10, 26, 10]  # right_cheek
  - [10, 10, 26, 10]  # left_cheek

# Larger components let more strangers in, so these stop at 28 × 28 pixels' worth.
grow:
  features: ${..features}
  start_px: 10
  steps: 4  # each adds a row or column of features: 4 pixels of gradients, or 1 of grey values
  cost: 1
  samples: 900
  degree: 1  # of the SVMs that score a candidate shape
  criterion: validation  # or bound, on the expected error
  mirror: false  # whether left components are the right ones' mirror images
  sizes: null  # each point's first rectangle, in place of the square
