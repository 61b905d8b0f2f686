"""Creates, reads and deletes RayJobs, on the Kubernetes cluster that kubectl would use."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from kubernetes import client, config
from urllib3.exceptions import HTTPError

from leafscope.errors import InvalidInputError, LeafscopeError, SetupError, UnavailableError

_POLL_SECONDS = 2
_TIMEOUT = 30
_OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
_INSTALL = "install the KubeRay operator, 1.6 or later, and check that it watches this namespace"


@dataclass(frozen=True)
class JobStatus:
    """A RayJob's status.

    KubeRay's `deployment` status says whether it has ended, and Ray's `job` status says how.
    """

    deployment: str
    job: str
    message: str

    @classmethod
    def of(cls, rayjob: dict[str, Any]) -> Self:
        status = rayjob.get("status", {})
        message = ": ".join(filter(None, (status.get("reason"), status.get("message"))))
        return cls(status.get("jobDeploymentStatus", ""), status.get("jobStatus", ""), message)

    @property
    def ended(self) -> bool:
        return self.deployment in ("Complete", "Failed", "ValidationFailed", "Suspended")

    @property
    def failed(self) -> bool:
        return self.ended and (self.deployment, self.job) != ("Complete", "SUCCEEDED")

    def __str__(self) -> str:
        word = self.job if self.deployment == "Complete" and self.job else self.deployment
        return (word.lower() or "waiting for the operator") + f": {self.message}" * bool(
            self.message
        )


class Jobs:
    """A client for the RayJobs of one namespace: by default the context's, or this pod's."""

    def __init__(self, namespace: str | None) -> None:
        try:
            config.load_kube_config()
            default = config.list_kube_config_contexts()[1]["context"].get("namespace", "default")
        except config.ConfigException as error:
            if not _OWN_NAMESPACE.exists():
                raise SetupError(
                    "no cluster is configured; set KUBECONFIG, or use --dry-run"
                ) from error
            config.load_incluster_config()
            default = _OWN_NAMESPACE.read_text()
        self.namespace = namespace or default
        self._jobs, self._core = client.CustomObjectsApi(), client.CoreV1Api()
        self._where = {"group": "ray.io", "version": "v1", "plural": "rayjobs"}
        self._where |= {"namespace": self.namespace}

    def submit(self, rayjob: dict[str, Any]) -> None:
        with self._asking("create rayjobs.ray.io"):
            self._jobs.create_namespaced_custom_object(
                **self._where, body=rayjob, field_validation="Strict", _request_timeout=_TIMEOUT
            )

    def submit_once(self, rayjob: dict[str, Any], owner: str) -> None:
        """Submit a RayJob that is deleted with the ConfigMap `owner`. Do nothing if it has one."""
        with self._asking("get configmaps"):
            uid = self._core.read_namespaced_config_map(
                owner, self.namespace, _request_timeout=_TIMEOUT
            ).metadata.uid
        owners = [{"apiVersion": "v1", "kind": "ConfigMap", "name": owner, "uid": uid}]
        try:
            self.submit(rayjob | {"metadata": rayjob["metadata"] | {"ownerReferences": owners}})
        except InvalidInputError:
            if not self._is_owned(rayjob["metadata"]["name"], uid):
                raise

    def status(self, name: str) -> JobStatus:
        return JobStatus.of(self._read(name))

    def follow(self, name: str, patience: float) -> Iterator[JobStatus]:
        """Yield each new status of a job until it ends.

        Give up if the API server or the operator has not answered for `patience` seconds.
        """
        last, heard = None, time.monotonic()
        while True:
            try:
                if (status := self.status(name)) != last:
                    yield (last := status)
                if status.ended:
                    return
                if not status.deployment:
                    raise UnavailableError(f"no operator has taken up {name}; {_INSTALL}")
                heard = time.monotonic()
            except UnavailableError:
                if time.monotonic() - heard > patience:
                    raise
            time.sleep(_POLL_SECONDS)

    def logs(self, name: str, follow: bool) -> Iterator[bytes]:
        """Stream a job's output from its submitter pod, which outlives the Ray cluster."""
        status = self.status(name)
        with self._asking("list pods, and get pods/log"):
            pods = self._core.list_namespaced_pod(
                self.namespace, label_selector=f"job-name={name}", _request_timeout=_TIMEOUT
            )
            started = [pod for pod in pods.items if pod.status.phase != "Pending"]
            if not started:
                raise LeafscopeError(f"{name} has no log yet; it is {status}")
            latest = max(started, key=lambda pod: pod.metadata.creation_timestamp).metadata.name
            yield from self._core.read_namespaced_pod_log(
                latest, self.namespace, follow=follow, _preload_content=False
            ).stream()

    def cancel(self, name: str) -> None:
        with self._asking("delete rayjobs.ray.io"):
            self._jobs.delete_namespaced_custom_object(
                **self._where, name=name, _request_timeout=_TIMEOUT
            )

    def _read(self, name: str) -> dict[str, Any]:
        with self._asking("get rayjobs.ray.io"):
            return dict(
                self._jobs.get_namespaced_custom_object(
                    **self._where, name=name, _request_timeout=_TIMEOUT
                )
            )

    def _is_owned(self, name: str, uid: str) -> bool:
        try:
            owners = self._read(name)["metadata"].get("ownerReferences", [])
        except InvalidInputError:  # There is no such job.
            return False
        return any(each["uid"] == uid for each in owners)

    @contextmanager
    def _asking(self, permission: str) -> Iterator[None]:
        try:
            yield
        except HTTPError as error:
            raise UnavailableError(f"the cluster cannot be reached: {error}") from error
        except client.ApiException as error:
            if error.status in (401, 403):
                raise SetupError(
                    f"you need permission to {permission} in {self.namespace} ({error.reason}); "
                    "the chart's search.rbac grants it"
                ) from error
            if not 400 <= error.status < 429:
                raise UnavailableError(f"the cluster did not answer: {error.reason}") from error
            # Only a path that the server does not know at all gets an answer in plain text.
            if "json" not in error.headers.get("Content-Type", ""):
                raise SetupError(f"the cluster has no RayJob resource; {_INSTALL}") from error
            raise InvalidInputError(json.loads(error.body)["message"]) from error
