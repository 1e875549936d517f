strength: 0.5..1
smile: -0.7..1
mouth_open: -0.7..1
blink: -4..1
gaze_yaw_deg: 0+-14
gaze_pitch_deg: 0+-9
