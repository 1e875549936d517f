"""The component detector: a cascade of stages that ends in the papers' hierarchy."""
