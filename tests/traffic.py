"""Steady calls to a gateway, over gRPC and HTTP, while something is done to it."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

from drawing import SAMPLE
from leafscope.client import Client, LeafscopeError

_PAUSE_SECONDS = 0.15


class Traffic:
    """`failures` holds the time of each call that failed or lacked severity, and why."""

    def __init__(self):
        self.failures, self.answers = [], []


@dataclass
class Entrance:
    """Where callers reach a gateway, with any API key and folder of certificates."""

    address: str
    url: str
    key: str = ""
    tls: Path | None = None

    @classmethod
    def at(cls, host):
        return cls(f"{host}:50051", f"http://{host}:50080")

    def client(self, timeout=20):
        return Client(self.address, timeout=timeout, api_key=self.key, tls=self.tls or False)

    def session(self):
        session = requests.Session()
        session.trust_env = False  # REQUESTS_CA_BUNDLE would override `verify`.
        session.verify = str(self.tls / "ca.crt") if self.tls else True
        session.headers.update({"x-api-key": self.key} if self.key else {})
        return session


@contextmanager
def steady_traffic(entrance):
    traffic, stop = Traffic(), threading.Event()
    client, session = entrance.client(), entrance.session()

    def by_grpc():
        answer = client.diagnose(SAMPLE, fast=True)
        traffic.answers.append((answer.model, answer.predictions[0].label))
        return answer.severity_failed and answer.severity_reason

    def augment():
        return len(list(client.augment(SAMPLE, count=2, size=64))) != 2

    def by_http():
        reply = session.post(
            f"{entrance.url}/v1/measure", files={"image": SAMPLE.read_bytes()}, timeout=20
        )
        return not reply.ok and reply.text

    def keep_calling(calls):
        for call in itertools.cycle(calls):
            try:
                fault = call()
            except (LeafscopeError, requests.RequestException) as error:
                fault = repr(error)
            if fault:
                traffic.failures.append((time.monotonic(), fault))
            if stop.wait(_PAUSE_SECONDS):
                return

    with ThreadPoolExecutor() as callers:
        running = [callers.submit(keep_calling, each) for each in ([by_grpc], [by_http, augment])]
        try:
            yield traffic
        finally:
            stop.set()
        for each in running:
            each.result()
    assert len(traffic.answers) > 5
