"""TF Serving on a socket: the real one where it is on PATH, or else the stand-in."""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

STAND_IN = Path(__file__).with_name("tfserving") / "stand_in.py"


@contextmanager
def model_server(*flags):
    """Gives its address, which answers once it has loaded."""
    real = shutil.which("tensorflow_model_server")
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        command = [real] if real else [sys.executable, STAND_IN]
        command += ["--port=0", f"--grpc_socket_path={folder}/socket", "--enable_batching=true"]
        with subprocess.Popen([*command, *flags]) as process:
            try:
                yield f"unix:{folder}/socket"
            finally:
                process.kill()
