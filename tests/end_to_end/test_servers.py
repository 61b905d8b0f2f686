import signal
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from drawing import SAMPLE, encoded, leaf
from leafscope.client import Client, UnavailableError
from leafscope.imaging import read, resize
from leafscope.imaging.files import MAX_BYTES
from leafscope.v1.gateway_pb2 import DiagnoseRequest
from leafscope.v1.gateway_pb2_grpc import GatewayServiceStub
from processes import leafscope, server, split_servers

SERVICES = {f"leafscope.v1.{name}Service" for name in ("Gateway", "Classification", "Severity")}


@pytest.fixture(scope="module")
def split():
    with split_servers() as processes:
        yield processes


@pytest.fixture(params=["all in one", "split"])
def gateway(request, address, split):
    return address if request.param == "all in one" else split["gateway"].address


def test_every_call_gives_what_it_gives_in_process(client, gateway):
    photos = [SAMPLE, encoded(leaf(3)[0]), encoded(resize(read(SAMPLE), 2000, 1500), "BMP")]

    def answers(each):
        return [
            *(each.diagnose(p, include_overlay=True, include_mask=True) for p in photos),
            each.diagnose(photos[1], crop="maize", fast=True, max_predictions=2),
            each.classify(photos[1], crop="tea", max_predictions=5),
            each.measure(SAMPLE, label="coffee", include_mask=True),
            each.measure(SAMPLE, method="otsu"),
            each.explain(SAMPLE),
            each.describe_model(),
        ]

    with Client(gateway) as remote:
        assert answers(remote) == answers(client)


def test_concurrent_calls_do_not_mix(client, gateway):
    photos = [encoded(leaf(spots, spots)[0]) for spots in range(6)]
    with Client(gateway) as remote, ThreadPoolExecutor(6) as pool:
        assert list(pool.map(remote.diagnose, photos)) == [*map(client.diagnose, photos)]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (lambda: {}, "empty"),
        (lambda: {"image": {"content": b"text"}, "image_id": "x" * 100_000}, "not an image"),
        (lambda: {"image": {"content": SAMPLE.read_bytes()[:9000]}}, "cut short"),
        (lambda: {"image": {"content": bytes(MAX_BYTES + 1)}}, "too large"),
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
        assert stub.Diagnose(DiagnoseRequest(image={"content": SAMPLE.read_bytes()})).predictions


def test_health_and_reflection_cover_every_service(gateway):
    with grpc.insecure_channel(gateway) as channel:
        assert set(ProtoReflectionDescriptorDatabase(channel).get_services()) > SERVICES
        for name in ("", *SERVICES):
            reply = health_pb2_grpc.HealthStub(channel).Check(
                health_pb2.HealthCheckRequest(service=name)
            )
            assert reply.status == reply.SERVING


@pytest.mark.parametrize("failure", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "hung"])
@pytest.mark.parametrize("name", ["classification", "severity"])
def test_a_service_that_is_down_is_named_within_the_deadline(name, failure):
    with split_servers() as processes, Client(processes["gateway"].address, timeout=4) as remote:
        processes[name].send_signal(failure)
        with pytest.raises(UnavailableError, match=f"^the {name} service"):
            remote.diagnose(SAMPLE)


def test_a_server_listens_on_loopback_and_keeps_its_port(address):
    host, port = address.split(":")
    assert host == "127.0.0.1"
    assert "cannot listen" in leafscope("serve", "severity", "--port", port, status=2).stderr


def test_sigterm_stops_a_server_cleanly():
    with server("severity") as process:
        process.terminate()
        assert process.wait(30) == 0
    done = leafscope("severity", SAMPLE, "--server", process.address, status=1)
    assert "unavailable" in done.stderr
