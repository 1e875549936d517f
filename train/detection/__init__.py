"""Training the component detector."""
