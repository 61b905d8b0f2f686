"""Labelled photos: finding, checking, splitting and listing them."""
