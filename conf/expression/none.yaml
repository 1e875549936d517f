strength: 0
smile: 0
mouth_open: 0
blink: 0
gaze_yaw_deg: 0
gaze_pitch_deg: 0
eye_contact: 0
