"""Calling another process over gRPC: channels, retries, deadlines and statuses."""
