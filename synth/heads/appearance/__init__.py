"""Procedural skin, eyes, teeth, hair, glasses and hats, all designed on the mean head."""
