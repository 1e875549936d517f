kind: morphable
count: 10
