"""Fitting identifiers, to rendered people or to folders of photos."""
