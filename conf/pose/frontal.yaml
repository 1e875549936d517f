yaw_deg: 0
extra_yaw_deg: 0
pitch_deg: 0
roll_deg: 0
