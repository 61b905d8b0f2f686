"""The type of an evaluation's tables."""

type Table = dict[str, dict[str, float]]
"""Figures by row, such as a group of photos, and then by column."""
