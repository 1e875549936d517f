landmarks: false
weights: false
