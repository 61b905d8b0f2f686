"""Starts each serving stack on loopback, and says how it takes a photo."""

import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import grpc
import psutil
import requests
from google.protobuf.wrappers_pb2 import BytesValue
from urllib3 import encode_multipart_formdata

from benchmarks.servers import Server
from benchmarks.speed.environments import ROOT, programs_of
from leafscope.v1.classification_pb2 import ClassifyRequest

GRPC, _FORM = "application/grpc", "multipart/form-data; boundary=leafscope-benchmark"
_START_SECONDS = 60


@dataclass(frozen=True)
class Endpoint:
    """A stack's address and request format. `request` turns a photo's file into a body."""

    address: str
    path: str
    content_type: str
    request: Callable[[bytes], bytes]

    def ask(self, photo: bytes) -> bytes:
        """Send one photo, and return the raw answer."""
        if self.content_type == GRPC:
            with grpc.insecure_channel(self.address) as channel:
                return channel.unary_unary(self.path)(self.request(photo))
        headers = {"content-type": self.content_type}
        url = f"http://{self.address}{self.path}"
        answer = requests.post(url, self.request(photo), headers=headers)
        answer.raise_for_status()
        return answer.content


def over_grpc(server: Server) -> Endpoint:
    """The endpoint of a Leafscope server's gRPC `Classify`."""

    def request(photo: bytes) -> bytes:
        return ClassifyRequest(image={"content": photo}).SerializeToString()

    return Endpoint(server.address, "/leafscope.v1.ClassificationService/Classify", GRPC, request)


def over_http(server: Server) -> Endpoint:
    """The endpoint of a Leafscope server's `/v1/classify`."""
    return Endpoint(server.url.removeprefix("http://"), "/v1/classify", _FORM, _form)


@contextmanager
def peer(
    name: str, model: str, folder: Path, workers: int, threads: int, photo: bytes
) -> Iterator[Endpoint]:
    """Start a peer, and give its endpoint once it has answered for `photo`."""
    with tempfile.TemporaryDirectory() as home, Path(home, "log").open("w+") as log:
        command, endpoint = _STARTS[name](Path(home), _free_port(), workers)
        settings = {
            "BENCH_MODEL": model,
            "BENCH_FOLDER": str(folder),
            "BENCH_WORKERS": str(workers),
            "BENCH_THREADS": str(threads),
            "PYTHONPATH": f"{ROOT / 'benchmarks' / 'peers'}{os.pathsep}{ROOT / 'services'}",
            "PATH": f"{programs_of(name)}{os.pathsep}{os.environ['PATH']}",
            "OPENBLAS_NUM_THREADS": "1",
            "OPENCV_FOR_THREADS_NUM": "1",
            "BENTOML_DO_NOT_TRACK": "true",
            "BENTOML_HOME": home,
        }
        process = psutil.Popen(
            command, cwd=home, env=os.environ | settings, stdout=log, stderr=subprocess.STDOUT
        )
        try:
            if not _answers(endpoint, photo, process):
                raise RuntimeError(f"{name} did not start:\n{Path(log.name).read_text()}")
            yield endpoint
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in (process, *process.children(recursive=True)):
                    each.kill()


def _answers(endpoint: Endpoint, photo: bytes, process: psutil.Popen) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(grpc.RpcError, requests.RequestException):
            return bool(endpoint.ask(photo))
        time.sleep(0.5)
    return False


def _fastapi(home: Path, port: int, workers: int) -> tuple[list[str], Endpoint]:
    command = f"uvicorn on_fastapi:app --port {port} --workers {workers} --no-access-log"
    return command.split(), Endpoint(f"127.0.0.1:{port}", "/classify", "image/jpeg", bytes)


def _mlserver(home: Path, port: int, workers: int) -> tuple[list[str], Endpoint]:
    settings = {
        "host": "127.0.0.1",
        "debug": False,
        "grpc_port": port,
        "http_port": _free_port(),
        "metrics_endpoint": None,
        "grpc_max_message_length": 100_000_000,
        "parallel_workers": workers if workers > 1 else 0,
    }
    (home / "settings.json").write_text(json.dumps(settings))
    model = {"name": "leaves", "implementation": "on_mlserver.Leaves"}
    (home / "model-settings.json").write_text(json.dumps(model))

    def request(photo: bytes) -> bytes:
        """A ModelInferRequest with one input of bytes, whose stubs only its environment has."""
        tensor = _field(1, b"image") + _field(2, b"BYTES") + _field(3, b"\x01")
        return _field(1, b"leaves") + _field(5, tensor + _field(5, _field(8, photo)))

    path = "/inference.GRPCInferenceService/ModelInfer"
    command = ["python", str(ROOT / "benchmarks" / "peers" / "start_mlserver.py"), "start", "."]
    return command, Endpoint(f"127.0.0.1:{port}", path, GRPC, request)


def _bentoml(home: Path, port: int, workers: int) -> tuple[list[str], Endpoint]:
    command = f"bentoml serve on_bentoml:Leaves --host 127.0.0.1 --port {port} --working-dir"
    endpoint = Endpoint(f"127.0.0.1:{port}", "/classify", _FORM, _form)
    return [*command.split(), str(ROOT / "benchmarks" / "peers")], endpoint


_STARTS = {"FastAPI": _fastapi, "MLServer": _mlserver, "BentoML": _bentoml}


def _form(photo: bytes) -> bytes:
    boundary = _FORM.rpartition("=")[2]
    return encode_multipart_formdata({"image": ("leaf.jpg", photo)}, boundary)[0]


def _field(number: int, content: bytes) -> bytes:
    return bytes([number << 3 | 2]) + BytesValue(value=content).SerializeToString()[1:]


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
