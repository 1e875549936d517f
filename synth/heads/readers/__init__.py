"""Readers of mesh files, one for each format."""
