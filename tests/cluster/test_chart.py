import json

import pytest
import yaml

from drawing import ROOT
from kubernetes_tools import REPOSITORY, TAG, rendered, tool
from processes import run

SERVICES = "gateway", "classification", "severity", "augmentation"
EVERYTHING = {
    **{name: {"autoscaling": {"enabled": True}} for name in SERVICES},
    "auth": {"apiKeysSecret": "keys"},
    "tls": {"gatewaySecret": "tls", "internalSecret": "internal", "requireClientCertificate": True},
    "ingress": {"enabled": True, "host": "leaves.example", "tlsSecret": "public"},
    "monitoring": {"serviceMonitor": True, "alerts": True, "dashboard": True, "labels": {"a": "b"}}
    | {"otlpEndpoint": "http://collector:4317"},
    "networkPolicy": {"gatewayFrom": [{"podSelector": {}}]},
    "search": {"enabled": True, "rbac": {"enabled": True}},
}


def pod_of(resources, service):
    return resources["Deployment", f"demo-leafscope-{service}"]["spec"]["template"]["spec"]


def test_the_api_server_accepts_every_option_under_strict_validation(namespace):
    resources = rendered(**EVERYTHING)
    for each in resources.values():
        each["metadata"].pop("namespace", None)
    options = "--dry-run=server", "--validate=strict", "--warnings-as-errors"
    assert len(namespace.apply(*resources.values(), options=options).splitlines()) == len(resources)
    assert "replicas" not in resources["Deployment", "demo-leafscope-gateway"]["spec"]


def test_by_default_nothing_leaves_the_cluster_and_tf_serving_has_no_port():
    resources = rendered()
    kinds = {kind for kind, _ in resources}
    assert kinds == {
        "ConfigMap",
        "Deployment",
        "NetworkPolicy",
        "Pod",
        "PodDisruptionBudget",
        "Service",
    }
    services = [each["spec"] for (kind, _), each in resources.items() if kind == "Service"]
    assert {each.get("type", "ClusterIP") for each in services} == {"ClusterIP"}
    assert "--port=0" in pod_of(resources, "classification")["initContainers"][-1]["args"]


def settings_of(pod):
    return {each["name"]: each["value"] for each in pod["containers"][0]["env"]}


def test_feedback_is_off_until_it_has_a_writable_volume_or_a_reachable_bucket():
    def gateway(**feedback):
        resources = rendered(gateway={"feedback": feedback})
        egress = resources["NetworkPolicy", "demo-leafscope-gateway"]["spec"]["egress"]
        return pod_of(resources, "gateway"), {"ports": [{"port": 443}]} in egress

    pod, reaches_out = gateway()
    assert ("LEAFSCOPE_FEEDBACK" in settings_of(pod), reaches_out) == (False, False)

    pod, reaches_out = gateway(volume=(claim := {"persistentVolumeClaim": {"claimName": "a"}}))
    assert (settings_of(pod)["LEAFSCOPE_FEEDBACK"], reaches_out) == (
        "/mnt/feedback/feedback",
        False,
    )
    mount = {"name": "feedback", "mountPath": "/mnt/feedback", "readOnly": False}
    assert mount in pod["containers"][0]["volumeMounts"]

    pod, reaches_out = gateway(bucket="s3://leaves", quotaMb=2_000_000)
    assert (settings_of(pod)["LEAFSCOPE_FEEDBACK"], reaches_out) == ("s3://leaves", True)
    assert settings_of(pod)["LEAFSCOPE_FEEDBACK_QUOTA_MB"] == "2000000"
    with pytest.raises(AssertionError, match="not both"):
        gateway(volume=claim, bucket="s3://leaves")


@pytest.mark.parametrize(
    ("memory", "megabytes"),
    [("2Gi", "107"), ("1.5G", "75"), ("512Mi", "26"), ("64Gi", "500")],
)
def test_the_upload_limit_follows_the_memory_limit(memory, megabytes):
    pod = pod_of(rendered(gateway={"resources": {"limits": {"memory": memory}}}), "gateway")
    assert settings_of(pod)["LEAFSCOPE_MAX_UPLOAD_MB"] == megabytes


def test_severity_takes_a_finder_of_ones_own():
    finder = {"volume": {"persistentVolumeClaim": {"claimName": "models"}}, "path": "okra/bundle"}
    pod = pod_of(rendered(severity={"finder": finder}), "severity")
    assert settings_of(pod)["LEAFSCOPE_FINDER"] == "/mnt/finder/okra/bundle"
    assert {"name": "finder", **finder["volume"]} in pod["volumes"]


def test_tf_serving_runs_on_amd64_and_takes_all_the_calls_that_classification_makes():
    resources = rendered(nodeSelector={"pool": "a"})
    pod = pod_of(resources, "classification")
    assert pod["nodeSelector"] == {"pool": "a", "kubernetes.io/arch": "amd64"}
    assert pod_of(resources, "severity")["nodeSelector"] == {"pool": "a"}
    assert "--grpc_max_threads=1024" in pod["initContainers"][-1]["args"]


def test_openshift_assigns_the_user_and_its_dns_can_be_reached():
    assert pod_of(rendered(), "gateway")["securityContext"]["runAsUser"] == 10001
    resources = rendered("--api-versions=security.openshift.io/v1")
    assert "runAsUser" not in pod_of(resources, "gateway")["securityContext"]
    rules = resources["NetworkPolicy", "demo-leafscope-gateway"]["spec"]["egress"]
    assert any({"port": 5353, "protocol": "UDP"} in rule["ports"] for rule in rules)


def test_litert_needs_only_the_small_image():
    resources = rendered(classification={"runtime": "litert"})
    pods = [pod_of(resources, name) for name in SERVICES]
    images = {c["image"] for pod in pods for c in pod["containers"] + pod.get("initContainers", [])}
    assert images == {f"{REPOSITORY}:{TAG}"}


@pytest.mark.parametrize(
    "exposure",
    [
        {"ingress": {"enabled": True, "host": "leaves.example"}},
        {"grpcRoute": {"enabled": True, "parentRefs": [{"name": "public"}]}},
        {"gateway": {"service": {"type": "LoadBalancer"}}},
        {"gateway": {"service": {"type": "NodePort"}}},
    ],
)
def test_the_gateway_is_exposed_only_with_authentication(exposure):
    with pytest.raises(AssertionError, match="exposed with no authentication"):
        rendered(**exposure)
    for auth in ({"apiKeysSecret": "keys"}, {"handledInFront": True}):
        assert rendered(**exposure, auth=auth, tls={"gatewaySecret": "tls"})


@pytest.mark.parametrize(
    "values",
    [
        {"classification": {"runtime": "onnx"}},
        {"replica": 3},
        {"severity": {"model": {"path": "a"}}},
        {"severity": {"finder": {"path": "a"}}},
    ],
)
def test_a_mistaken_value_is_refused(values):
    with pytest.raises(AssertionError, match=r"schema|needs its volume"):
        rendered(**values)


@pytest.mark.parametrize("empty", ["repository", "tag"])
def test_the_image_must_be_named(empty):
    with pytest.raises(AssertionError, match=r"set image\.repository and image\.tag"):
        rendered(image={"repository": "r/l", "tag": "1"} | {empty: ""})


def test_keys_never_leave_in_plain_text_and_digests_stay_whole():
    with pytest.raises(AssertionError, match="plain text"):
        rendered(gateway={"service": {"type": "LoadBalancer"}}, auth={"apiKeysSecret": "keys"})
    pinned = {"repository": "r/l", "tag": "1@sha256:aa"}
    with pytest.raises(AssertionError, match=r"image\.full"):
        rendered(image=pinned)
    pod = pod_of(rendered(image=pinned | {"full": "r/l@sha256:bb"}), "classification")
    assert pod["containers"][0]["image"] == pod["initContainers"][0]["image"] == "r/l@sha256:bb"


def submit_job(*options, **search):
    resources = rendered(*options, search={"enabled": True, **search})
    (job,) = (each for (kind, _), each in resources.items() if kind == "Job")
    return job


def test_the_charts_search_gives_each_value_to_the_command():
    spot = {"key": "spot", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 60}
    search = {"nodeSelector": {"pool": "gpu"}, "tolerations": [spot], "envSecrets": ["s3"]}
    command = ["train", "r.yaml", "--data", "photos", "--out", "run", "--epochs", 50]
    job = submit_job("--api-versions=security.openshift.io/v1", command=command, **search)
    cluster, submit, *rest = job["spec"]["template"]["spec"]["containers"][0]["args"]
    made = yaml.safe_load(run(cluster, submit, "--dry-run", *rest))
    assert made["metadata"]["name"] == "demo-leafscope-search"
    assert made["spec"]["entrypoint"].endswith("--epochs 50 --workers 2 --gpus-per-worker 1")
    pod = made["spec"]["rayClusterSpec"]["workerGroupSpecs"][0]["template"]["spec"]
    assert (pod["nodeSelector"], pod["tolerations"][-1]) == ({"pool": "gpu"}, spot)
    assert pod["containers"][0]["envFrom"] == [{"secretRef": {"name": "s3"}}]
    assert pod["containers"][0]["image"] == f"{REPOSITORY}:{TAG}-full"
    assert "runAsUser" not in pod["securityContext"]


def test_other_values_make_another_job_since_a_job_cannot_be_changed():
    names = [submit_job(workers=count)["metadata"]["name"] for count in (2, 2, 3)]
    assert names[0] == names[1] != names[2]


def test_each_alert_fires_on_its_fault_and_not_in_health(tmp_path):
    rules = rendered(monitoring={"alerts": True})["PrometheusRule", "demo-leafscope-alerts"]["spec"]
    (tmp_path / "rules.yaml").write_text(json.dumps(rules))
    cases = (ROOT / "tests" / "cluster" / "alerts.yaml").read_text()
    (tmp_path / "test.yaml").write_text(
        cases.replace("$ours", 'namespace="plants",job="demo-leafscope-metrics"')
    )
    assert "SUCCESS" in tool("promtool", "test", "rules", tmp_path / "test.yaml")
    assert all(rule["alert"] in cases for rule in rules["groups"][0]["rules"])


def test_a_client_certificate_does_not_guard_what_a_proxy_exposes():
    tls = {"gatewaySecret": "a", "internalSecret": "a", "requireClientCertificate": True}
    assert rendered(tls=tls, gateway={"service": {"type": "NodePort"}})
    with pytest.raises(AssertionError, match="only the proxy's certificate"):
        rendered(tls=tls, ingress={"enabled": True, "host": "leaves.example"})
