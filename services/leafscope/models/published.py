"""The names of the extra signatures with which a published SavedModel describes its bundle."""

DIGEST = "_digest"
"""A signature, and an output of every signature: it differs between any two bundles."""
FILES = "_files"
"""A signature and its output: a zip of the manifest, the prototypes and the last layers."""
ROWS = "rows"
"""Those two signatures' input. Batching needs one, and each output has as many rows."""
