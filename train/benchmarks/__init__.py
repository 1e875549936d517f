"""The field's benchmarks for detection, landmarks and verification: their files and their metrics."""
