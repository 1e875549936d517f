# The groups whose options can be chosen by name, as in `sweep=grid hair=none`.
# A config lists this last, so that a choice wins over the values before it.
defaults:
  - task@_here_: null
  - sweep@_here_: null
  - renderer: null
  - heads: null
  - shape: null
  - skin: null
  - makeup: null
  - hair: null
  - facial_hair: null
  - glasses: null
  - hats: null
  - masks: null
  - headphones: null
  - earrings: null
  - hands: null
  - expression: null
  - pose: null
  - camera: null
  - crowd: null
  - occluders: null
  - background: null
  - light: null
  - effects: null
  - labels: null
