# For audits of any face model: easy scenes of one face, each shown again with one thing changed at a time.
audit:
  factors:
    skin: {tone: 0..1/0.25}
    shape: {age: [6, 15, 30, 50, 75], sex: [0, 1]}
    glasses: {chance: [0, 1]}
    masks: {chance: [0, 1]}
    pose: {yaw_deg: [-60, -30, 0, 15, 30, 45, 60, 90], pitch_deg: [-40, -20, 20, 40], roll_deg: [15, 30, 45]}
    camera: {face_size: [0.1, 0.15, 0.2, 0.3]}
    light: {intensity: [0.02, 0.1, 0.4, 2], azimuth_deg: [-90, -45, 0, 45, 90, 135], elevation_deg: [-45, 0, 45, 85]}
    effects: {exposure_ev: [-6, -4, -2, 2], blur_px: [1, 2, 3, 4]}
  crossed: [[skin.tone, light.intensity]]

heads:
  images: 2  # scenes of each person; an embedder is asked to match the one with the other
  wear: [glasses, masks]
shape: {age: 18..65}
glasses: {chance: 0, dark: 0}
hats: {chance: 0}
masks: {chance: 0, lowered: 0}
headphones: {chance: 0}
# These would otherwise change with age and sex.
earrings: {chance: 0}
makeup: {chance: 0}
clothes: {kind: t_shirt, scarf: 0, necklace: 0}

hands: {chance: 0}
occluders: {chance: 0}
expression: {strength: 0..0.5, smile: 0..0.8@50%, mouth_open: 0..0.3@20%, blink: 0}
pose: {yaw_deg: 0+-7, pitch_deg: 0+-4, roll_deg: 0+-3}
camera: {width: 160, height: 160, focal_mm: 70..140, face_size: 0.45, shift_x: 0+-0.02, shift_y: 0.04+-0.02}
# The key light gives most of the light, so that its level and its direction matter.
light: {azimuth_deg: 0+-15, elevation_deg: 10..35, intensity: 0.8, ambient: 0.03, sky: 0.08, extra_count: 0}
# The exposure is fixed, since metering would undo part of a change in the light or the skin.
effects: {exposure_ev: 0, metering: 0, blur_px: 0, aperture_mm: 0, motion_px: 0, flare: 0, sharpen: 0, noise: 2}
labels: {weights: false}
