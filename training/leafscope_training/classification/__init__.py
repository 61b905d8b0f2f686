"""Trains and calibrates classifiers: their examples, augmentations, loss and thresholds."""
