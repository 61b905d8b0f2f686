"""Classifies a leaf's crop and disease, and abstains when it is not confident enough."""
