"""Trains the DCGAN that generates synthetic leaf photos."""
