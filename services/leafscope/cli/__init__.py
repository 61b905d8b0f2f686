"""The `leafscope` command."""
