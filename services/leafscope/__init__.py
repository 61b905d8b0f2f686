"""Leafscope: crop, disease, lesioned share and stage from a photo of a leaf."""
