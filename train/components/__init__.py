"""Features, growing, component classifiers and combiners."""
