redness: 0.5
shine: 0.4
blemishes: 0
freckles: 0
wrinkles: 0
