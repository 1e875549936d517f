# For driver monitoring: sequences from a fixed, wide-angle, near-infrared camera with a lamp beside its lens.
heads: {images: 1}
shape: {age: 18..75}
glasses: {chance: 0.3, dark: 0.3}
# Melanin hardly shows in the near infrared, and pupils are wide in the dark.
skin: {freckles: 0, birthmarks: 0, blemishes: 0..0.4}
eyes: {pupil: 0.35..1}
sequence: {frames: 60}
driver: {seated: true}
# `driver.glance` aims the head and the eyes. This pose is for `driver.glance=none`.
pose: {yaw_deg: 0+-22, pitch_deg: 12+-8, roll_deg: 0+-4}
expression: {strength: 0..0.5, smile: 0..0.8@25%, mouth_open: 0, blink: 0, gaze_yaw_deg: 0, gaze_pitch_deg: 0}
# In a car, `face_size` only says how fine the textures are.
camera: {width: 640, height: 480, focal_mm: 26, face_size: 0.35, distortion: [-0.28, 0.08, 0.0005, -0.0003, 0], infrared: true}
hands: {chance: 0.08}
hats: {chance: 0.06}
occluders: {chance: 0}
background: {kind: cabin}
# A smaller lamp's glint would fall between the pixels.
light: {kind: on_camera, intensity: 0.55..0.75, distance_m: 0.52, size_deg: 14, tint: 0, ambient: 0.003..0.03, sky: 0, extra_count: 1, extra_intensity: 0..0.25@30%}
# The exposure is fixed, so a driver who leans back is darker.
effects: {exposure_ev: 0, metering: 0, white_balance: 0, tint: 0, saturation: 1, contrast: 0.2..0.6, shoulder: 0.4..0.8, flare: 0..0.02, blur_px: 0..0.5, noise: 1.5..4, sharpen: 0, aperture_mm: 0, motion_px: 0}
