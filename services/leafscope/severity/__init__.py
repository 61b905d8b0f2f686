"""How much of a leaf is lesioned, and which stage that is."""
