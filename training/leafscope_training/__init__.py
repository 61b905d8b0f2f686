"""Datasets, networks, training, evaluation and export for Leafscope's models."""
