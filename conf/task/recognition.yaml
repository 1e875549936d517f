# For face embeddings: 24 images of each adult, in 8 outfits, posed as in everyday photos.
heads: {images: 24}
redraw:
  look: [hair, hair.balding@0%, hair.dyed@0%, hair.chance@10%, hair.color@15%, hair.curl@25%, facial_hair@50%, makeup, glasses@60%, hats, masks, headphones, earrings@60%, clothes, eyes.pupil, skin.shine]
  every: 3
  age_years: 5
shape: {age: 18..75}
glasses: {dark: 0.1}
expression: {eye_contact: 0.8..1@55%, strength: 0..0.8, smile: 0..1@60%, mouth_open: 0..0.7@30%, blink: 0..1@6%}
pose: {yaw_deg: 0+-25, pitch_deg: 0+-9}
camera: {width: 128, height: 128, face_size: 0.42..0.48, shift_x: 0+-0.02, shift_y: 0.07+-0.012}
occluders: {chance: 0.05}
labels: {weights: false}
