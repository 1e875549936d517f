# With `kind: auto`, each kind is about as common as in everyday photos.
glasses:
  chance: 0.18
  dark: 0.15  # the chance that they are sunglasses
  kind: auto  # or rectangular, round, wire, half_rim, rimless, aviator, cat_eye, wrap
hats:
  chance: 0.1
  kind: auto  # or cap, beanie, brimmed, sun_hat, peaked_cap, hard_hat, cycling_helmet, sports_helmet,
  # military_helmet, hood, headscarf, turban, headband, bandana
masks:
  chance: 0.015
  kind: auto  # or surgical, cloth, respirator
  lowered: 0.2  # the chance that it is worn under the nose or on the chin
headphones:
  chance: 0.015  # they are left off where the headwear is in their way
  kind: auto  # or over_ear, on_ear, headset
earrings:
  chance: 0.12  # women get them more often than men; they are left off where the ears are covered
  kind: auto  # or stud, hoop, drop
heads:
  wear: null  # which of the five groups above `heads=meshes` gets; by default those whose chance you set
  attachments: {}  # your own meshes, as `NAME: {path: FILE, ...}`
