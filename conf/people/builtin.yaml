kind: builtin
count: 10
real: false  # whether real strangers must be kept out, which takes identifier.margins
# Laid over both scenes for the people and the strangers, so that only their faces' shapes and details differ.
look:
  shape: {age: 20..60}
  skin: {tone: 0.35, redness: 0.5, undertone: 0.5}
  eyes: {color: 0.5}
  hair: {chance: 0, color: 0.7}
  makeup: {chance: 0}
  facial_hair: {chance: 0}
  glasses: {chance: 0}
  hats: {chance: 0}
  masks: {chance: 0}
  headphones: {chance: 0}
  earrings: {chance: 0}
