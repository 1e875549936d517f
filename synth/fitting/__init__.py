"""Fitting a textured 3D head to photos with 2D keypoints."""
