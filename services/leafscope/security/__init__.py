"""API keys and TLS, from files that may change while a server runs."""
