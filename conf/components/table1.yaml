# @package _global_
# The components of Table 1 in the 2007 paper, with no growing. Each reaches so many pixels to the face's right, to its
# left, up and down, in a window of 58.
detector:
  grow:
    steps: 0
    mirror: false
    sizes:
      - [9, 17, 9, 9]  # right eye
      - [17, 9, 9, 9]  # left eye
      - [2, 31, 5, 22]  # right eyebrow
      - [31, 2, 5, 22]  # left eyebrow
      - [7, 13, 8, 8]  # nose bridge
      - [10, 8, 19, 17]  # nose
      - [11, 13, 10, 10]  # right nostril
      - [13, 11, 10, 10]  # left nostril
      - [9, 24, 19, 5]  # right mouth corner
      - [24, 9, 19, 5]  # left mouth corner
      - [10, 9, 8, 5]  # upper lip
      - [15, 9, 22, 1]  # lower lip
      - [6, 31, 7, 16]  # right cheek
      - [31, 6, 7, 16]  # left cheek
identifier:
  components: null
  grow:
    steps: 0
    mirror: false
    sizes:
      - [7, 7, 18, 4]
      - [19, 2, 14, 3]
      - [2, 12, 9, 7]
      - [17, 2, 12, 7]
      - [8, 9, 17, 4]
      - [8, 3, 5, 22]
      - [9, 11, 11, 7]
      - [14, 4, 12, 8]
      - [3, 8, 9, 13]
      - [16, 2, 12, 8]
      - [10, 4, 10, 13]
      - [9, 3, 10, 10]
      - [3, 15, 6, 14]
      - [21, 2, 5, 10]
