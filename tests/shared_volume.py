"""A volume that a test's pods share, with a pod that can write to it."""

from contextlib import contextmanager
from dataclasses import dataclass

from kubernetes_tools import Namespace, resource

CLAIM_NAME = "shared"
CLAIM = {"persistentVolumeClaim": {"claimName": CLAIM_NAME}}


@dataclass
class Volume:
    """The test's own folder in the volume. Paths are relative to it."""

    namespace: Namespace
    folder: str

    def run(self, *command):
        place = f"--chdir=/shared/{self.folder}"
        return self.namespace.kubectl("exec", "loader", "--", "env", place, *command)

    def copy(self, source, path):
        self.namespace.kubectl(
            "cp", "--no-preserve", source, f"loader:/shared/{self.folder}/{path}"
        )


@contextmanager
def shared_volume(namespace, image):
    """Claim the one node's /var/tmp, and make a folder there that is removed afterwards."""
    name, size = namespace.name, {"storage": "1Gi"}
    storage = {"accessModes": ["ReadWriteMany"], "storageClassName": name}
    container = {
        "name": "loader",
        "image": image,
        "command": ["sleep", "infinity"],
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
        "volumeMounts": [{"name": "shared", "mountPath": "/shared"}],
    }
    pod = {
        "terminationGracePeriodSeconds": 0,
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [container],
        "volumes": [{"name": "shared", **CLAIM}],
    }
    namespace.apply(
        resource(
            "PersistentVolume", name, storage | {"capacity": size, "hostPath": {"path": "/var/tmp"}}
        ),
        resource("PersistentVolumeClaim", CLAIM_NAME, storage | {"resources": {"requests": size}}),
        resource("Pod", "loader", pod),
    )
    namespace.kubectl("wait", "pod/loader", "--for=condition=Ready", "--timeout=2m")
    namespace.kubectl("exec", "loader", "--", "mkdir", f"/shared/{name}")
    try:
        yield Volume(namespace, name)
    finally:
        namespace.kubectl("exec", "loader", "--", "rm", "-r", f"/shared/{name}")
        namespace.kubectl("delete", "persistentvolume", name, "--wait=false")
