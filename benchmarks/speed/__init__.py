"""Benchmarks Leafscope against the usual serving stacks, and each feature on each interface."""
