"""Heads in, labelled images out."""
