"""The HTTP API as a plain HTTP client sees it."""

import requests


def post(url, path, content, name="leaf.jpg", **fields):
    return requests.post(f"{url}/v1/{path}", fields, files={"image": (name, content)}, timeout=60)
