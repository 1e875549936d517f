"""Shoulders, arms, hands and clothes."""
