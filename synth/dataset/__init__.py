"""Datasets: rendered on demand, written, read and exported."""
