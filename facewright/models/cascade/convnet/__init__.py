"""A small convolutional network, and how it learns."""
