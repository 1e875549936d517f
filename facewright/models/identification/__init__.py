"""Identifiers, once they are fitted."""
