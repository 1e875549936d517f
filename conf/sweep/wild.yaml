# Hard random draws: any pose and framing, harsher light, occluders and a poor camera.
pose: {yaw_deg: -100..100, pitch_deg: 0+-18, roll_deg: 0+-15}
camera: {focal_mm: 35..200, face_size: 0.25..0.75, shift_x: 0+-0.12, shift_y: 0+-0.1}
light: {azimuth_deg: -110..110, elevation_deg: -25..70, intensity: 0.2..1.6, tint: 0..0.4, ambient: 0.02..0.3}
occluders: {chance: 0.3}
effects: {exposure_ev: 0+-0.6, white_balance: 0+-0.15, blur_px: 0..1.3@13/23, resolution: 0.35..1, noise: 0..8@80%, jpeg_quality: 30..100}
