"""Which crop and disease a photo shows, or why that cannot be told."""
