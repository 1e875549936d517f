"""Facewright."""
