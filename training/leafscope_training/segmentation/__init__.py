"""Trains the segmenter, which labels the tissues of a leaf."""
