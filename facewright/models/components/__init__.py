"""The papers' two-layer hierarchy, once it is fitted: component classifiers and their combiner."""
