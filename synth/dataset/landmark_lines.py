"""The lines along which the 68 iBUG landmarks are drawn."""

LANDMARK_LINES = (
    (*range(17),),  # jaw
    (*range(17, 22),),  # brows
    (*range(22, 27),),
    (*range(27, 31),),  # nose
    (*range(31, 36),),
    (*range(36, 42), 36),  # eyes
    (*range(42, 48), 42),
    (*range(48, 60), 48),  # lips
    (*range(60, 68), 60),
)
