"""Procedural skin, eyes, teeth, hair, clothes and accessories, all designed on the mean head."""
