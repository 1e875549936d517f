chance: 0.7
size: 0.3..0.7
