"""Adapts the segmenter to a few of a user's leaves, and writes taught bundles. No TensorFlow."""
