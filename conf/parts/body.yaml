clothes:
  kind: auto  # by sex and age; or t_shirt, v_neck, shirt, polo, suit, blazer, jumper, roll_neck, hoodie, jacket,
  # jersey, vest or dress
  prints: 0.3  # the chance of stripes, checks, dots, flowers, camouflage or lettering
  scarf: 0.04
  necklace: 0.25  # the chance for a woman whose neck is bare; men wear fewer
hands:
  chance: 0.08  # that a hand is raised to the face or beside it
  kind: auto  # any, but none where occluders.chance is 0; or chin, cheek, mouth, forehead, fist, wave, point, cheer,
  # call, phone, cup or microphone
occluders:
  chance: 0.1
  size: 0.2..0.5  # as a share of the box
  kind: auto  # or microphone, pole, leaves, paper, sign, bottle, ball or hand
