"""The one set of image augmentations, which the renderer's camera effects and all training draw on.

Every function takes an (H, W) grey or (H, W, 3) RGB `uint8` image and returns a new one. Those in `photometric` and
`occlusion` move no pixel, so labels stay as they are. Those in `geometric` also return the labels' points, moved.
"""
