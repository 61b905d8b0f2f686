import json
import shutil
import subprocess

import pytest

from drawing import ROOT, SAMPLE


@pytest.fixture
def expected(client):
    return client.diagnose(SAMPLE).predictions[0].label


def best_label(*command):
    return json.loads(subprocess.check_output(command))["predictions"][0]["label"]


def test_grpcurl_calls_the_gateway_through_reflection(address, expected):
    assert best_label("sh", ROOT / "examples" / "grpcurl.sh", address, SAMPLE) == expected


def test_curl(url, expected):
    assert best_label("sh", ROOT / "examples" / "curl.sh", url, SAMPLE) == expected


def test_node_needs_only_the_protos(address, expected, tmp_path):
    shutil.copytree(ROOT / "protos", tmp_path / "protos")
    folder = shutil.copytree(ROOT / "examples" / "node", tmp_path / "examples" / "node")
    subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=folder, check=True)
    assert best_label("node", folder / "diagnose.mjs", address, SAMPLE) == expected
