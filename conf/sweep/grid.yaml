# Each head in 13 poses under 28 lights, with nothing else varied.
pose: {yaw_deg: -60..60/10, extra_yaw_deg: 0, pitch_deg: 0, roll_deg: 0, neck: 0}
light: {azimuth_deg: -90..90/30, elevation_deg: 0..60/20, intensity: 0.85, distance_m: 1, tint: 0, ambient: 0.25, sky: 0, extra_count: 0}
camera: {focal_mm: 120, face_size: 0.52, shift_x: 0, shift_y: 0.04}
expression: {strength: 0, smile: 0, mouth_open: 0, blink: 0, gaze_yaw_deg: 0, gaze_pitch_deg: 0, eye_contact: 0}
occluders: {chance: 0}
hands: {chance: 0}
background: {kind: plain}
effects: {exposure_ev: 0, white_balance: 0, tint: 0, blur_px: 0, noise: 0, metering: 0, contrast: 0, shoulder: 0, flare: 0, saturation: 1, sharpen: 0, aperture_mm: 0, motion_px: 0, motion_deg: 0}
