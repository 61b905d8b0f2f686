"""Measures severity, the share of a leaf that is lesioned, and grades it into stages."""
