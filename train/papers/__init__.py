"""The papers' comparisons, and the baselines that they need."""
