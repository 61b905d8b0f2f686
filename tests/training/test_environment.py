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
