"""Images in, models out."""
