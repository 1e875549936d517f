validation: 0.1
test: 0.1
