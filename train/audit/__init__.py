"""Audits: what changes for a model when one thing in a scene is changed."""
