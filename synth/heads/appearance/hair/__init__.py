"""Hair, beards, brows and lashes."""
