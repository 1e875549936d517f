eyes:
  color: 0..1
teeth:
  stain: 0..1
expression:
  strength: 0..1  # of a mood drawn at random: a frown, surprise, a pout and so on
  smile: 0..1@50%
  mouth_open: 0..1@25%
  blink: 0..1@10%
  gaze_yaw_deg: 0+-9
  gaze_pitch_deg: 0+-5
