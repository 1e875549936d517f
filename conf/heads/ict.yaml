kind: morphable
preset: ict
