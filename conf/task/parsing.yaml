# For face parsing: one whole head, framed and groomed as in portraits, and the part that each pixel shows.
heads: {images: 3}
shape: {age: 14..68, sex: 0..1@80%}
skin: {tone: 0.06..1/log}
makeup: {chance: 0.42}
hair: {length: 0.1..1, volume: 0.25..1, dyed: 0.5, fringe: 0..1@30%, chance: 0.99}
clothes: {necklace: 0.3}
glasses: {chance: 0.14, dark: 0.3}
hats: {chance: 0.1}
earrings: {chance: 0.25}
masks: {chance: 0.005}
headphones: {chance: 0.005}
occluders: {chance: 0.04}
hands: {chance: 0.06}
expression: {eye_contact: 0.8..1@70%, strength: 0..0.6, smile: 0..1@60%, mouth_open: 0..0.8@20%, blink: 0..1@4%}
pose: {yaw_deg: 0+-18, extra_yaw_deg: -50..50@15%, pitch_deg: 0+-8, roll_deg: 0+-6}
camera: {width: 256, height: 256, face_size: 0.44..0.56, shift_x: 0+-0.02, shift_y: 0.08+-0.02}
labels: {weights: false, maps: [segmentation]}
