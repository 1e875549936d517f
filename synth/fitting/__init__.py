"""From photos with 2D marks to a textured head."""
