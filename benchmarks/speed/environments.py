"""Installs an environment for each peer, with the same LiteRT, Pillow and OpenCV as ours."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[2]
WORK = (ROOT / "runs" / "bench").resolve()
UV = Path(sys.executable).with_name("uv")
PEERS = {
    "FastAPI": ["fastapi==0.170.9", "uvicorn[standard]"],
    "MLServer": ["mlserver==1.7.1"],
    "BentoML": ["bentoml==1.4.40", "uvloop", "httptools"],
}
_PLANTCV = [
    "plantcv==4.11.3",
    f"--overrides={ROOT / 'benchmarks' / 'peers' / 'plantcv-overrides.txt'}",
]
_SHARED = ("ai-edge-litert", "numpy", "opencv-python-headless", "pillow-heif", "pillow", "protobuf")


def programs_of(peer: str) -> Path:
    """Return the `bin` folder of a peer's virtual environment, installing it on first use."""
    folder = WORK / "environments" / peer.lower()
    if not (done := folder / "installed").exists():
        subprocess.run([UV, "venv", "-q", "--clear", "-p", sys.executable, folder], check=True)
        install = [UV, "pip", "install", "-q", "-p", folder]
        subprocess.run([*install, *PEERS.get(peer, _PLANTCV)], check=True)
        if peer in PEERS:
            # Afterwards, since MLServer asks for an older protobuf than our messages need.
            ours = [f"{name}=={version(name)}" for name in _SHARED]
            subprocess.run([*install, *ours, "loky", "pydantic", "pyyaml"], check=True)
        done.touch()
    return folder / "bin"
