"""Corpora as flat arrays, their views, and every file format."""
