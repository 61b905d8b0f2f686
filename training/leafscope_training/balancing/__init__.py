"""Fills a dataset's small training classes with synthetic photos."""
