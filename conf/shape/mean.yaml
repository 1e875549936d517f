age: 25
sex: 0.5
african: 1
asian: 1
european: 1
build: 0.5
spread: 0
