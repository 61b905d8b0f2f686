import subprocess
import sys
from pathlib import Path

from drawing import ROOT, SAMPLE
from processes import invoke, leafscope, results

LIGHT_CALLER = """
import asyncio, sys
from leafscope.client import AsyncClient, Client, InvalidInputError, SetupError

server, photo = sys.argv[1:]
print(next(Client(server).diagnose_many([photo], fast=True, dpi=300)).result_id)
print(asyncio.run(AsyncClient(server).diagnose(photo, fast=True, dpi=300)).result_id)
try:
    Client(server).classify(photo, crop="okra")
except InvalidInputError as error:
    print(error.reason)
try:
    Client()
except SetupError as error:
    print(error)
"""


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def installed(project, tmp_path):
    """The Python of a new environment that holds only the project's wheel and what it needs."""
    python = tmp_path / "venv" / "bin" / "python"
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, project)
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    (wheel,) = tmp_path.glob("*.whl")
    uv("pip", "install", "--python", python, "-c", ROOT / "constraints.txt", wheel)
    return python


def test_the_wheel_diagnoses_outside_the_checkout_without_tensorflow(tmp_path):
    python = installed(ROOT, tmp_path)
    there = {"command": Path(python).with_name("leafscope"), "cwd": tmp_path}
    assert results("diagnose", SAMPLE, **there) == results("diagnose", SAMPLE, through=invoke)
    assert not list(tmp_path.glob("venv/lib/*/site-packages/tensorflow*"))
    assert (
        "train extra" in leafscope("export", "classifier", "--out", "x", status=2, **there).stderr
    )


def test_the_client_installs_alone_and_gives_the_same_answers(tmp_path, address, client):
    python = installed(ROOT / "client", tmp_path)
    packages = {each.name.partition("-")[0] for each in tmp_path.glob("venv/lib/*/*/*.dist-info")}
    assert packages == {"leafscope_client", "grpcio", "protobuf", "typing_extensions"}
    assert sum(each.stat().st_size for each in tmp_path.glob("venv/lib/**/*")) < 40e6

    command = [python, "-I", "-c", LIGHT_CALLER, address, SAMPLE]
    *ids, reason, advice = subprocess.check_output(command, text=True).splitlines()
    assert ids == [client.diagnose(SAMPLE, fast=True, dpi=300).result_id] * 2
    assert reason == "UNKNOWN_CROP"
    assert "needs all of Leafscope" in advice
