"""Leafscope finds the leaves in a photo, names their crop and disease, and measures severity."""
