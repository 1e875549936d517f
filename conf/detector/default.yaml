# A view is a range of yaw with its own classifiers. Faces that look the other way are mirrored.
views_deg: [[-28, 28], [18, 60], [50, 100]]
# For each view, the false alarms at a score of 0, per scanned megapixel of images without faces.
false_alarms: [0.2, 0.07, 0.03]
# Those rates rise, up to 300-fold, until this share of the unseen built-in faces that are found at all reach a score of 0.
# At 0 the rates stay as they are.
min_recall: 0.9

window: {side_px: 64, box_px: 46}  # the square that the components read, and the face's box in it
features:
  kind: gradients  # or grey, the papers' histogram-equalised grey values
  orientations: 12
  ridges: 2  # how many widths of dark and light lines are measured
  floor: 4  # the contrast, in grey levels, below which a cell fades out
  smooth: true  # whether to blur slightly first, against grain

copies: 2  # augmented versions of each render
faces: 16000  # the most training faces for each view
jitter: 0.025  # how far off centre the training windows are, as a share of the box
cost: 0.3  # the SVMs' C
search: 0.995  # the share of a component's positions that its search region holds; 0 turns the search off
knock_out: 0  # the share of components that are treated as covered in extra training faces for the combiner
floor: -1.5  # the lowest component output that the combiner sees
gate: -0.9  # the global component's output below which a window is dropped

# Hard-negative mining: each round searches `images` new non-face images, and keeps each view's `keep` worst false alarms.
rounds: 2  # the components are grown after the last
images: 500
keep: 12000

# Each component starts as a small square around its point, and grows where that lowers its error most.
grow:
  features: {kind: grey, orientations: 12, ridges: 1, floor: 2, smooth: false}  # grey grows by a pixel, gradients by a cell of four
  start_px: 5  # the first square's reach from its point
  steps: 26
  cost: 1
  samples: 3000
  mirror: false  # whether left components are the right ones' mirror images
  criterion: validation  # the error on held-out windows; or bound, Vapnik's bound on the expected error
  sizes: null  # each point's first rectangle; components=table1 gives the 2007 paper's

# A small network with one hidden layer (an MLP) for each component. It scores the place that the SVM found.
units:
  width: 24  # hidden units; 0 leaves the hierarchy linear, as in the papers
  epochs: 3
  knock_out: 0.4  # the chance that a component is left out of a training sample
  decay: 0.01

# The first stage slides coarse whole-face templates over the image, one for each view and roll.
scanner:
  features: {orientations: 8, ridges: 1, floor: 4, smooth: false}
  rolls_deg: [-22, 0, 22]
  faces: 6000
  cost: 0.3
  rounds: 2
  images: 70
  mixtures: 8  # the scan reads only this many linear mixtures of the feature channels
  sieve: {width: 16, epochs: 4, knock_out: 0, decay: 0.01}  # the proposal filter, an MLP on each peak
  peaks: 4500  # windows that reach the proposal filter, per scanned megapixel of images without faces
  proposals: 1000  # windows that pass it, in the same unit

# Cascaded regression from a detection to its exact points, landmarks and pose. Each stage sees the face at a size.
points:
  whole: {boxes_px: [32, 48, 64], probes: 130, rank: 32, damping: 1.5}  # these stages move the whole face
  parts: {boxes_px: [80, 112], probes: 80, rank: 48, damping: 12}  # these move each part alone
  features: {orientations: 8, ridges: 0, floor: 2, smooth: false}
  borders_deg: [22, 55]  # the borders between ranges of yaw, each of which has its own regressions
  faces: 5000  # the most training faces for each range
  error: 0.05  # how far off a detection is, as a share of its box

# The chance of each change to a training face.
augment:
  texture: 0.4  # a faint pattern over everything
  shade: 0.4  # uneven light
  harsh: 0.15  # deep shadows, as under a bare flash
  patch: 0.25  # something covers part of the face
  mask: 0.05  # something covers the nose and mouth
  cut: 0.12  # the image ends within the window
  shrink: 0.65  # the face is shrunk, to no less than `smallest_px`
  sketch: 0.03  # only dark lines are left
  wear: 1  # camera effects: tone curves, blur, sharpening, noise and JPEG
  smallest_px: 13
  stretch: 0.06  # not a chance: the spread of the logarithm of the aspect ratio
