# For landmark models: one face with room around it, lively expressions, and a few profiles.
heads: {images: 4}
expression: {eye_contact: 0.8..1@55%, strength: 0.2..1, smile: 0..1@65%, mouth_open: 0..1@45%, blink: 0..1@15%, gaze_yaw_deg: 0+-12, gaze_pitch_deg: 0+-7}
pose: {yaw_deg: 0+-30, extra_yaw_deg: -60..60@12%, pitch_deg: 0+-12, roll_deg: 0+-8}
camera: {width: 160, height: 160, focal_mm: 45..200, face_size: 0.45..0.5, shift_x: 0+-0.02, shift_y: 0+-0.02}
occluders: {chance: 0.2}
hands: {chance: 0.12}
