"""Stages that only detectors of format version 1 hold. They run, but cannot be trained."""
