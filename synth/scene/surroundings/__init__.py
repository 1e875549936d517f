"""The places that people stand in: their light, and their pictures."""
