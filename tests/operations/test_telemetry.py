import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import grpc
import numpy as np
import pytest
import requests
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from calls import post
from drawing import SAMPLE, encoded
from leafscope.client import AsyncClient, Client, Outcome
from leafscope.v1.gateway_pb2 import DiagnoseRequest
from leafscope.v1.gateway_pb2_grpc import GatewayServiceStub
from processes import split_servers
from uploads import scraped

KEY, NAME = "a-secret-key", "a-private-name.jpg"


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.spans = []

    def Export(self, request, context):  # noqa: N802
        self.spans += [
            s for r in request.resource_spans for each in r.scope_spans for s in each.spans
        ]
        return trace_service_pb2.ExportTraceServiceResponse()


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    """All that split services tell of a good call, a bad one, one with no key and a dark photo."""
    (keys := tmp_path_factory.mktemp("keys") / "keys").write_text(KEY)
    collector, receiver = Collector(), grpc.server(ThreadPoolExecutor(2))
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, receiver)
    endpoint = f"http://127.0.0.1:{receiver.add_insecure_port('127.0.0.1:0')}"
    receiver.start()
    each, env = ("--metrics-port", 0, "--api-keys", keys), {"OTEL_EXPORTER_OTLP_ENDPOINT": endpoint}
    with split_servers(
        each, each, ("classification", "severity"), env=os.environ | env
    ) as processes:
        diagnose = GatewayServiceStub(grpc.insecure_channel(processes["gateway"].address)).Diagnose
        request = DiagnoseRequest(image={"content": SAMPLE.read_bytes()}, image_id=NAME)
        answer, call = diagnose.with_call(
            request, metadata=[("x-api-key", KEY), ("x-request-id", "r-1")]
        )
        with pytest.raises(grpc.RpcError):
            diagnose(DiagnoseRequest(image_id=NAME), metadata=[("x-api-key", KEY)])
        refused = post(processes["gateway"].url, "diagnose", b"", NAME)
        metrics = {name: scraped(process) for name, process in processes.items()}
        dark = {"files": {"image": (NAME, encoded(np.zeros((64, 64, 3), np.uint8)))}, "timeout": 60}
        blank = requests.post(
            f"{processes['gateway'].url}/v1/classify", headers={"x-api-key": KEY}, **dark
        ).json()
        later_metrics = scraped(processes["gateway"])
        address = processes["gateway"].address
        Client(address, api_key=KEY).describe_model(request_id="r-2")
        asyncio.run(AsyncClient(address, api_key=KEY).describe_model(request_id="r-3"))
        for process in processes.values():
            process.terminate()
        logs = {name: process.log() for name, process in processes.items()}
    receiver.stop(0)
    return SimpleNamespace(**locals(), spans=collector.spans)


def test_metrics_count_calls_steps_outcomes_and_the_model(told):
    gateway, model = told.metrics["gateway"], told.answer.model
    for code in ("OK", "INVALID_ARGUMENT", "UNAUTHENTICATED"):
        assert gateway["leafscope_requests_total", "Diagnose", code] == 1
    outcome = Outcome.Name(told.answer.outcome).removeprefix("OUTCOME_").lower()
    assert gateway["leafscope_outcomes_total", *sorted([outcome, model])] == 1
    assert gateway["leafscope_queue_depth", "diagnosis"] == 0
    assert told.metrics["classification"]["leafscope_model_info", model] == 1
    for name, step in (("classification", "classify_quick"), ("severity", "segment")):
        assert told.metrics[name]["leafscope_step_seconds_count", step] == 1
        assert ("leafscope_step_seconds_count", "decode") not in told.metrics[name]


def test_metrics_count_the_label_the_doubt_and_the_confidence(told):
    gateway, best = told.metrics["gateway"], told.answer.predictions[0]
    outcome = Outcome.Name(told.answer.outcome).removeprefix("OUTCOME_").lower()
    assert gateway["leafscope_labels_total", *sorted([best.crop, best.label, outcome])] == 1
    assert gateway["leafscope_confidence_sum", outcome] == best.probability
    assert told.later_metrics["leafscope_doubts_total", "poor_photo"] == 1


def test_a_results_id_finds_what_was_answered_in_the_log(told):
    lines = [json.loads(line) for line in told.logs["gateway"].splitlines()]
    (line,) = [each for each in lines if each.get("result_id") == told.answer.result_id]
    assert (line["request_id"], line["model"]) == ("r-1", told.answer.model)
    assert line["label"] == told.answer.predictions[0].label
    assert Outcome.Value(f"OUTCOME_{line['outcome'].upper()}") == told.answer.outcome
    (line,) = [each for each in lines if each.get("result_id") == told.blank["result_id"]]
    assert line["doubt"] == "poor_photo"


def test_one_request_id_runs_through_every_services_json_log(told):
    for log in told.logs.values():
        lines = [json.loads(line) for line in log.splitlines()]
        calls = [line for line in lines if "method" in line]
        assert {line["code"] for line in calls if line["request_id"] == "r-1"} == {"OK"}
    assert ("x-request-id", "r-1") in told.call.trailing_metadata()
    assert told.refused.headers["x-request-id"] in told.logs["gateway"]


def test_both_clients_send_the_callers_request_id(told):
    lines = [json.loads(line) for line in told.logs["classification"].splitlines()]
    assert [x["request_id"] for x in lines if x.get("method") == "DescribeModel"] == ["r-2", "r-3"]


def test_one_trace_spans_the_services(told):
    (trace,) = {span.trace_id for span in told.spans if span.name == "segment"}
    names = {span.name for span in told.spans if span.trace_id == trace}
    assert names >= {"Diagnose", "decode", "FindLeaves", "ClassifySpecimen", "SegmentLeaf"}


def test_nothing_told_holds_a_key_or_a_photos_name(told):
    everything = f"{told.logs} {told.metrics} {told.spans}"
    assert (KEY in everything, NAME in everything) == (False, False)
