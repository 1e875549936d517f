"""Hydra in, typed settings out. No other package knows Hydra."""
