import os
import subprocess
import sys


def test_importing_the_packages_changes_no_environment_variable():
    script = """
import os
before = dict(os.environ)
import leafscope_training.cli.commands, leafscope_tuning.commands
assert dict(os.environ) == before
"""
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script], env=paths, check=True)
