"""The critic's small convolutional network."""
