"""Compares two bundles on the same photos, to show what a rollout would change."""
