"""The Prometheus metrics of every service. No label holds a caller's own text."""

from functools import partial

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_PROBABILITIES = (0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99)
_RANKS = (0.25, 0.5, 0.75, 0.9, 0.95)
# A server of several processes reports their total.
_summed_gauge = partial(Gauge, multiprocess_mode="sum")

REQUESTS = Counter("leafscope_requests", "Calls that ended, by status.", ["method", "code"])
REQUEST_SECONDS = Histogram(
    "leafscope_request_seconds", "Time that answered calls took.", ["method"], buckets=_SECONDS
)
STEP_SECONDS = Histogram(
    "leafscope_step_seconds", "Time in each step of the work.", ["step"], buckets=_SECONDS
)
QUEUE_DEPTH = _summed_gauge("leafscope_queue_depth", "Calls that wait for a thread.", ["queue"])
ADMITTED_CALLS = _summed_gauge(
    "leafscope_admitted_calls", "Calls that hold a slot: uploading, waiting or running.", ["queue"]
)
RESERVED_BYTES = _summed_gauge(
    "leafscope_reserved_bytes", "Bytes of admitted requests.", ["holder"]
)
UPLOADS = _summed_gauge(
    "leafscope_grpc_uploads", "gRPC reads under way, those of idle streams included."
)
OUTCOMES = Counter("leafscope_outcomes", "Photos classified, by outcome.", ["outcome", "model"])
LABELS = Counter(
    "leafscope_labels",
    "Photos classified, by the model's best label. Where the outcome is uncertain it is a guess.",
    ["crop", "label", "outcome"],
)
DOUBTS = Counter("leafscope_doubts", "Photos that got no answer, by cause.", ["doubt"])
CONFIDENCE = Histogram(
    "leafscope_confidence", "The best label's probability.", ["outcome"], buckets=_PROBABILITIES
)
_DRIFT_RANK = Histogram(
    "leafscope_drift_rank",
    "Where each photo ranks among the model's validation photos, from 0 (ordinary) to 1 (unusual).",
    ["measure"],
    buckets=_RANKS,
)
DISTANCE_RANK, UNCERTAINTY_RANK = _DRIFT_RANK.labels("distance"), _DRIFT_RANK.labels("uncertainty")
MODEL = Gauge(
    "leafscope_model_info",
    "The classifier in use, as name/version.",
    ["model"],
    multiprocess_mode="max",
)
