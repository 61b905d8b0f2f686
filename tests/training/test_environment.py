import os
import subprocess
import sys


def test_importing_the_packages_changes_no_environment_variable_and_not_pillows_limit():
    script = """
import os
before = dict(os.environ)
import leafscope_training.cli.commands, leafscope_tuning.commands
assert dict(os.environ) == before

from PIL import Image
limit = Image.MAX_IMAGE_PIXELS
import leafscope.gateway.api
assert Image.MAX_IMAGE_PIXELS == limit
"""
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script], env=paths, check=True)


def test_a_local_client_raises_pillows_default_limit_but_not_a_chosen_one():
    script = """
from PIL import Image
from leafscope.client import Client
Client()
assert 2 * Image.MAX_IMAGE_PIXELS > 16_320 * 12_240
Image.MAX_IMAGE_PIXELS = 5_000_000
Client()
assert Image.MAX_IMAGE_PIXELS == 5_000_000
"""
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script], env=paths, check=True)
