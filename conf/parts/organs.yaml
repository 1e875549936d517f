# Drawn once for each head.
eyes:
  color: 0..1  # blue, grey, green, hazel, then from 0.4 ever darker brown; darker skin leaves out the lighter ones
  pupil: 0.1..0.7  # 2.2 to 6.4 mm across
  redness: 0..1  # of the white's veins and corners
teeth:
  stain: 0..1  # bleached to yellowed
  size: 0..1
  crookedness: 0..1@60%
  gap: 0..1@10%  # between the upper front teeth, up to 2 mm

# Drawn once for each view.
expression:
  strength: 0..1  # of a mood drawn at random: speech, a frown, a squint, surprise, a pout and so on
  smile: 0..1@50%  # closed, lopsided or broad; with `mouth_open`, laughter
  mouth_open: 0..1@25%  # as in a vowel, a gasp or a shout
  blink: 0..1@10%
  gaze_yaw_deg: 0+-9
  gaze_pitch_deg: 0+-5
  eye_contact: 0  # the share of the way by which the gaze then turns to the camera
