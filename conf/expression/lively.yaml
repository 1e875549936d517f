strength: 0.5..1
smile: 0..1@10/17
mouth_open: 0..1@10/17
blink: 0..1@20%
gaze_yaw_deg: 0+-14
gaze_pitch_deg: 0+-9
