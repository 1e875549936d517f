"""The built-in morphable head, and the script that builds it."""
