"""Naming faces."""
