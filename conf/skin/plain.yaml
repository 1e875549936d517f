redness: 0.5
blemishes: 0
freckles: 0
wrinkles: 0
