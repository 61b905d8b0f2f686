"""One release on LiteRT, put through what a platform team would do to it."""

import json
import re
import subprocess
import time
from itertools import takewhile

import pytest
import requests
from trustme import CA

from certificates import issue
from drawing import SAMPLE
from kubernetes_tools import RUNTIMES, rendered
from leafscope.client import Client, UnauthenticatedError, UnavailableError
from processes import eventually
from prometheus_server import prometheus
from traffic import Entrance, steady_traffic

SERVICES = "gateway", "classification", "severity", "augmentation"
CALLS = {
    "gateway": "diagnose('sample.jpg')",
    "classification": "classify('sample.jpg')",
    "severity": "measure('sample.jpg')",
    "augmentation": "augment('sample.jpg').__next__()",
}
LITERT = RUNTIMES["litert"]


@pytest.fixture(scope="module")
def release(namespace):
    namespace.install(**LITERT)
    return namespace


def answered_by(address):
    text = requests.get(f"http://{address}:9090/metrics", timeout=9).text
    return sum(
        map(float, re.findall(r'^leafscope_requests_total\{code="OK".* (\S+)$', text, re.MULTILINE))
    )


def test_helm_test_makes_a_real_diagnosis(release, client):
    assert client.diagnose(SAMPLE).predictions[0].label in release.helm("test", "demo", "--logs")


def test_each_port_of_the_gateway_answers_over_ipv6(release):
    calls = (
        "from urllib.request import urlopen; from leafscope.client import Client; "
        "print(bool(Client('[::1]:50051').describe_model().labels), "
        "urlopen('http://[::1]:50080/v1/model').status, urlopen('http://[::1]:9090/readyz').status)"
    )
    pod = release.pods("gateway")[0]["metadata"]["name"]
    assert release.kubectl("exec", pod, "--", "python", "-c", calls) == "True 200 200\n"


def test_two_replicas_share_the_calls_of_one_connection(release):
    replicas = [release.addresses(name) for name in ("classification", "severity")]
    before = {address: answered_by(address) for own in replicas for address in own}
    assert (
        len(list(Client(f"{release.gateway}:50051").diagnose_many([SAMPLE] * 100, fast=True)))
        == 100
    )
    for own in replicas:
        first, second = (answered_by(address) - before[address] for address in own)
        assert first + second >= 100
        assert 0.4 <= first / (first + second) <= 0.6


def test_prometheus_scrapes_every_pod_and_answers_every_dashboard_query(release, tmp_path):
    targets = [
        {"targets": [f"{ip}:9090" for ip in release.addresses(name)]}
        | {"labels": {"component": name, "namespace": "plants"}}
        for name in SERVICES
    ]
    dashboard = rendered(monitoring={"dashboard": True})["ConfigMap", "demo-leafscope-dashboard"]
    panels = json.loads(*dashboard["data"].values())["panels"]
    with (
        prometheus(tmp_path, "demo-leafscope-metrics", targets) as values,
        steady_traffic(Entrance.at(release.gateway)) as traffic,
    ):
        eventually(lambda: values("sum(up)") == [7] and len(traffic.answers) > 5)
        # The drift row needs real photos, so an external test queries it.
        for panel in takewhile(lambda each: each["title"] != "Drift", panels):
            eventually(lambda panel=panel: values(panel["targets"][0]["expr"]))


def test_no_call_fails_through_a_restart_of_every_service_and_an_upgrade(release):
    before = {ip for name in SERVICES for ip in release.addresses(name)}
    with steady_traffic(Entrance.at(release.gateway)) as traffic:
        release.kubectl("rollout", "restart", "deployment")
        release.kubectl("rollout", "status", "deployment", "--timeout=5m")
        release.install(**LITERT, logLevel="warning")
        release.wait_for_old_pods()
    assert traffic.failures == []
    assert not before & {ip for name in SERVICES for ip in release.addresses(name)}


def test_turning_autoscaling_on_keeps_the_replicas(release):
    path = "jsonpath={.metadata.generation} {.spec.replicas}"
    release.install(**LITERT, logLevel="warning")
    before = release.kubectl("get", "deployment/demo-leafscope-severity", "-o", path)
    release.install(**LITERT, logLevel="warning", severity={"autoscaling": {"enabled": True}})
    assert release.kubectl("get", "deployment/demo-leafscope-severity", "-o", path) == before


@pytest.mark.parametrize("service", ["classification", "severity"])
def test_errors_end_within_five_seconds_of_a_backend_being_killed(release, service):
    name = release.pods(service)[0]["metadata"]["name"]
    with steady_traffic(Entrance.at(release.gateway)) as traffic:
        eventually(lambda: traffic.answers)
        # Past its CPU time the kernel sends SIGKILL, which process 1 cannot get otherwise.
        # A new pod may not have used that second yet, so it is given work until it has.
        port = 50051 + [*SERVICES].index(service)
        call = "classify" if service == "classification" else "measure"
        kill = (
            "import resource; from leafscope.client import Client; "
            "resource.prlimit(1, resource.RLIMIT_CPU, (1, 1)); "
            f"client = Client('127.0.0.1:{port}'); "
            f"[client.{call}('sample.jpg') for _ in range(200)]"
        )
        subprocess.run(
            ["kubectl", "-n", release.name, "exec", name, "--", "python", "-c", kill], check=False
        )
        killed = time.monotonic()
        eventually(lambda: time.monotonic() > killed + 5)
        answered = len(traffic.answers)
        eventually(
            lambda: time.monotonic() > killed + 8 and len(traffic.answers) > answered + 5, 90
        )
    assert [fault for moment, fault in traffic.failures if moment > killed + 5] == []
    code = "jsonpath={.status.containerStatuses[0].lastState.terminated.exitCode}"
    assert eventually(lambda: release.kubectl("get", "pod", name, "-o", code), 90) == "137"


def test_keys_and_mutual_tls_guard_every_pod_and_helm_test_still_passes(release, tmp_path):
    ours, names = CA(), [f"demo-leafscope-{name}" for name in SERVICES]
    folder = issue(tmp_path / "ours", ours, *names)
    release.kubectl("create", "secret", "generic", "tls", f"--from-file={folder}")
    release.kubectl("create", "secret", "generic", "keys", "--from-literal=keys=# ours\nkey-1")
    single = {name: {"replicas": 1} for name in SERVICES} | {
        "classification": {"replicas": 1, "runtime": "litert"}
    }
    tls = {"gatewaySecret": "tls", "internalSecret": "tls", "requireClientCertificate": True}
    release.install(**single, auth={"apiKeysSecret": "keys"}, tls=tls)
    release.wait_for_old_pods()
    assert "predictions" in release.helm("test", "demo", "--logs")
    for port, name in enumerate(SERVICES, start=50051):
        remote = Client(f"{release.addresses(name)[0]}:{port}", api_key="key-1")
        with pytest.raises(UnavailableError, match="is unavailable"):
            remote.measure(SAMPLE)
        pod = release.pods(name)[0]["metadata"]["name"]
        call = f"Client('demo-leafscope-{name}:{port}', tls='/mnt/internal').{CALLS[name]}"
        with pytest.raises(AssertionError, match=UnauthenticatedError.__name__):
            release.kubectl(
                "exec", pod, "--", "python", "-c", f"from leafscope.client import Client; {call}"
            )


def test_uninstalling_leaves_no_pod_not_even_that_of_helm_test(release):
    assert "Succeeded" in release.helm("test", "demo")
    release.helm("uninstall", "demo")
    assert eventually(lambda: not release.get("pods")["items"], 90)
