"""Training a generator of leaf photos."""
