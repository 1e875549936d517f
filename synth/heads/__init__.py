"""Heads: their shapes, their looks and their reference points."""
