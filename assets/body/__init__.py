"""The body below the neck, and the script that builds it."""
