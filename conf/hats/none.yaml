chance: 0
