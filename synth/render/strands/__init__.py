"""Hairs, drawn as thin curves over the meshes."""
