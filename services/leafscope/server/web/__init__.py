"""The gateway over HTTP: JSON calls, their OpenAPI page and the web page."""
