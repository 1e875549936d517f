"""Growing components, and fitting their classifiers and combiners."""
