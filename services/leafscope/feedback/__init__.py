"""Keeps the photos that callers send with their right labels, for teaching."""
