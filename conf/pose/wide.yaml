yaw_deg: -100..100
pitch_deg: 0+-18
roll_deg: 0+-15
