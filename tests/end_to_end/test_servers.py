import queue
import signal
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.rpc.error_details_pb2 import ErrorInfo
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from grpc_status import rpc_status

from drawing import SAMPLE, encoded, leaf, sheet
from leafscope.client import Client, InvalidInputError, UnavailableError
from leafscope.execution.parallel import usable_cores
from leafscope.imaging import read, resize
from leafscope.rpc.statuses import error_in
from leafscope.v1.gateway_pb2 import DiagnoseRequest
from leafscope.v1.gateway_pb2_grpc import GatewayServiceStub
from processes import eventually, leafscope, server, split_servers
from uploads import scraped

SERVICES = {
    f"leafscope.v1.{name}Service"
    for name in ("Gateway", "Classification", "Severity", "Augmentation")
}


@pytest.fixture(scope="module")
def split():
    with split_servers(("--metrics-port", 0)) as processes:
        yield processes


@pytest.fixture(params=["all in one", "split"])
def gateway(request, address, split):
    return address if request.param == "all in one" else split["gateway"].address


def answers_to_every_call(client):
    small, large = encoded(leaf(3)[0]), encoded(resize(read(SAMPLE), 2000, 1500), "BMP")
    with_square = sheet([3], columns=2)[0]
    with_square[80:180, 330:430] = 20
    extras = {"dpi": 300, "include_lesions": True, "include_mask": True}
    return [
        client.diagnose(large, include_overlay=True, include_mask=True),
        client.diagnose(small, crop="maize", fast=True, max_predictions=2),
        client.diagnose_plant([encoded(sheet([0, 4], columns=2)[0]), SAMPLE], **extras),
        client.classify(small, crop="tea", max_predictions=5),
        client.measure(with_square, label="coffee", reference_cm2=4, include_overlay=True),
        client.measure(SAMPLE, method="otsu"),
        client.explain(SAMPLE),
        client.describe_model(),
        *client.augment(SAMPLE, count=2, seed=3),
        *client.augment(method="dcgan", label="Tea/Red leaf spot", count=2),
    ]


def test_every_call_gives_what_it_gives_in_process(client, address, split):
    expected = answers_to_every_call(client)
    for gateway in (address, split["gateway"].address):
        with Client(gateway) as remote:
            assert answers_to_every_call(remote) == expected


def test_concurrent_calls_do_not_mix(client, address, split):
    photos = [encoded(leaf(spots, spots)[0]) for spots in range(4)]
    expected = [*map(client.diagnose, photos)]
    for gateway in (address, split["gateway"].address):
        with Client(gateway) as remote, ThreadPoolExecutor(4) as pool:
            assert list(pool.map(remote.diagnose, photos)) == expected


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (lambda: {"image": {"content": b""}}, "empty"),
        (lambda: {}, "missing"),
        (lambda: {"image": {"content": b"text"}, "image_id": "x" * 100_000}, "not an image"),
        (lambda: {"image": {"content": SAMPLE.read_bytes()[:9000]}}, "cut short"),
        (lambda: {"image": {"content": bytes(102_000_000)}}, "too large"),
        (lambda: {"image": {"pixels": {"width": 9, "height": 9, "rgb": b"x"}}}, "three for each"),
        (lambda: {"image": {"content": SAMPLE.read_bytes()}, "crop": "okra"}, "it knows"),
    ],
)
def test_bad_input_is_an_invalid_argument_and_the_server_goes_on(gateway, fields, cause):
    with grpc.insecure_channel(gateway) as channel:
        stub = GatewayServiceStub(channel)
        with pytest.raises(grpc.RpcError) as caught:
            stub.Diagnose(DiagnoseRequest(**fields()), timeout=30)
        assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT
        assert cause in caught.value.details()
    assert Client(gateway).measure(SAMPLE, method="otsu").severity.percent


def test_an_errors_reason_is_in_its_status_and_in_the_clients_exception(gateway):
    with pytest.raises(InvalidInputError) as caught:
        Client(gateway).measure(SAMPLE, region=(9000, 9000, 9100, 9100))
    (detail,) = rpc_status.from_call(caught.value.__cause__).details
    info = ErrorInfo.FromString(detail.value)
    assert caught.value.reason == info.reason == "REGION_OUTSIDE_PHOTO"


@pytest.mark.parametrize("name", ["a\0b\n%41 ", "葉" * 400, "🍃" * 400])
def test_a_photos_name_survives_in_an_error(address, name):
    with grpc.insecure_channel(address) as channel, pytest.raises(grpc.RpcError) as caught:
        GatewayServiceStub(channel).Diagnose(DiagnoseRequest(image_id=name), timeout=30)
    assert name[-300:] in str(error_in(caught.value))


def test_only_the_severity_service_finds_leaves(split):
    for name in ("classification", "gateway"):
        assert Client(split[name].address).classify(SAMPLE).predictions
    found = "leafscope_step_seconds_count", "find"
    assert [found in scraped(split[name]) for name in ("classification", "severity")] == [
        False,
        True,
    ]


def test_a_stream_waits_out_an_overloaded_backend(client):
    """Calls that send nothing hold all of severity's slots until they time out."""
    crowded = "--queue", 0, "--upload-timeout", 1, "--metrics-port", 0
    with split_servers(crowded, names=("classification", "severity")) as processes:
        severity, silence = processes["severity"], queue.SimpleQueue()
        channel = grpc.insecure_channel(severity.address)
        measure = channel.stream_unary("/leafscope.v1.SeverityService/Measure")
        silent = [measure.future(iter(silence.get, None)) for _ in range(usable_cores())]
        try:
            eventually(lambda: scraped(severity)["leafscope_grpc_uploads",] == len(silent))
            (answer,) = Client(processes["gateway"].address).diagnose_many([SAMPLE], fast=True)
        finally:
            for _ in silent:
                silence.put(None)
        assert scraped(severity)["leafscope_requests_total", "FindLeaves", "RESOURCE_EXHAUSTED"]
    assert answer == client.diagnose(SAMPLE, fast=True)


def test_health_and_reflection_cover_every_service(gateway):
    with grpc.insecure_channel(gateway) as channel:
        assert set(ProtoReflectionDescriptorDatabase(channel).get_services()) > SERVICES
        for name in ("", *SERVICES):
            reply = health_pb2_grpc.HealthStub(channel).Check(
                health_pb2.HealthCheckRequest(service=name)
            )
            assert reply.status == reply.SERVING


@pytest.mark.parametrize("failure", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "hung"])
def test_a_service_that_is_down_is_named_and_only_classification_fails_the_call(failure):
    with (
        split_servers(names=("classification", "severity")) as processes,
        Client(processes["gateway"].address, timeout=6) as remote,
    ):
        Client(processes["gateway"].address).diagnose(SAMPLE)  # The first loads the deep pass.
        processes["severity"].send_signal(failure)
        diagnosis = remote.diagnose(SAMPLE)
        whole = Client(processes["classification"].address).classify(SAMPLE)
        assert diagnosis.predictions == whole.predictions  # With no finder, it is taken whole.
        assert (diagnosis.severity_failed, diagnosis.HasField("severity")) == (True, False)
        assert diagnosis.severity_reason.startswith("Severity is missing: the severity service")

        processes["classification"].send_signal(failure)
        with pytest.raises(UnavailableError, match=r"^the classification service") as caught:
            remote.diagnose(SAMPLE)
        assert processes["classification"].address not in str(caught.value)


def test_a_server_listens_on_loopback_and_keeps_its_port(address):
    host, port = address.split(":")
    assert host == "127.0.0.1"
    assert "cannot listen" in leafscope("serve", "severity", "--port", port, status=2).stderr


def test_sigterm_stops_a_server_cleanly():
    with server("severity") as process:
        process.terminate()
        assert process.wait(30) == 0
    done = leafscope("severity", SAMPLE, "--server", process.address, status=1)
    assert "unavailable" in done.stdout
