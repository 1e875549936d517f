kind: photos  # `path` holds a folder for each person, as for `facewright enroll`
count: null  # everyone
real: true
# Laid over both scenes for the people and the strangers: faces as large as the window, and nothing that hides them.
look:
  camera: {face_size: 0.6..0.75}
  glasses: {dark: 0}
  hats: {chance: 0}
  masks: {chance: 0}
  headphones: {chance: 0}
  hands: {chance: 0}
