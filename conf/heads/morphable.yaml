kind: morphable
