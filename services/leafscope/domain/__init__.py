"""The dataclasses that Leafscope's logic works with: leaves, findings, measurements and labels."""
