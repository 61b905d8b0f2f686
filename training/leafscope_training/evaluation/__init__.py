"""Scores a bundle through the same code that serves it."""
