"""The papers' comparisons, run on the same code as the default models."""
