"""helm and kubectl, on the cluster that KUBECONFIG names."""

import json
import os
import secrets
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
import yaml

from drawing import ROOT
from processes import eventually

CHART = ROOT / "charts" / "leafscope"
REPOSITORY, _, TAG = os.environ.get("IMAGE", "leafscope:dev").rpartition(":")
FULL_IMAGE = f"{REPOSITORY}:{TAG}-full"
TFSERVING_IMAGE = os.environ.get("TFSERVING_IMAGE", "")
"""tensorflow/serving or the stand-in's image. Setting it also says that the full one is loaded."""
RUNTIMES = {
    "litert": {"classification": {"runtime": "litert"}},
    "tfserving": {
        "tfserving": {
            "image": dict(zip(("repository", "tag"), TFSERVING_IMAGE.rsplit(":", 1), strict=False))
        }
    },
}
needs_full_image = pytest.mark.skipif(
    not TFSERVING_IMAGE, reason="set TFSERVING_IMAGE, and load the full image"
)


def tool(*command, text=None):
    done = subprocess.run([*map(str, command)], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


def with_image(values):
    return json.dumps({"image": {"repository": REPOSITORY, "tag": TAG}} | values)


def rendered(*options, **values):
    """The chart's resources, by kind and name."""
    command = "helm", "template", "demo", CHART, "-n", "plants", *options
    text = tool(*command, "-f", "-", text=with_image(values))
    return {(x["kind"], x["metadata"]["name"]): x for x in yaml.safe_load_all(text) if x}


@dataclass
class Namespace:
    name: str

    def kubectl(self, *arguments, text=None):
        return tool("kubectl", "-n", self.name, *arguments, text=text)

    def apply(self, *resources, options=()):
        return self.kubectl("apply", *options, "-f", "-", text=yaml.safe_dump_all(resources))

    def helm(self, *arguments, text=None):
        return tool("helm", "-n", self.name, *arguments, text=text)

    def install(self, *options, **values):
        """Install or upgrade `demo`. This cluster's DNS has no cache to outlast."""
        values = with_image({"drainDelaySeconds": 6} | values)
        command = "upgrade", "--install", "demo", CHART, *options, "-f", "-"
        self.helm(*command, "--wait", "--timeout", "8m", text=values)

    def get(self, *what):
        return json.loads(self.kubectl("get", *what, "-o", "json"))

    def wait_for_old_pods(self):
        eventually(lambda: "Terminating" not in self.kubectl("get", "pods"), 90)

    def pods(self, component):
        """Those that are not on their way out."""
        label = f"app.kubernetes.io/component={component}"
        found = self.get("pods", "-l", label)["items"]
        return [pod for pod in found if "deletionTimestamp" not in pod["metadata"]]

    def addresses(self, component):
        return [pod["status"]["podIP"] for pod in self.pods(component)]

    @property
    def gateway(self):
        return self.kubectl(
            "get", "service/demo-leafscope-gateway", "-o", "jsonpath={.spec.clusterIP}"
        )


def resource(kind, name, spec):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


@contextmanager
def new_namespace():
    """A new namespace, under the restricted Pod Security level."""
    name = f"leafscope-test-{secrets.token_hex(3)}"
    tool("kubectl", "create", "namespace", name)
    tool("kubectl", "label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted")
    try:
        yield Namespace(name)
    finally:
        tool("kubectl", "delete", "namespace", name, "--wait=false")
