"""Readers of mesh files. `formats` has the table of them, and `mesh_file` makes one mesh of what they read."""
