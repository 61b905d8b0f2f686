"""Leafscope beside the usual serving stacks, and each feature through each interface."""
