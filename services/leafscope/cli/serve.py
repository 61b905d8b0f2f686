"""The `leafscope serve` command, which starts a server."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from typer import Argument, Option

from leafscope.cli import options
from leafscope.config.settings import PORTS, Backends, Listening
from leafscope.errors import SetupError

_LOOPBACK = "127.0.0.1"


def _option(name: str, text: str, **rest: Any) -> Any:
    return Option(
        f"--{name}", envvar=f"LEAFSCOPE_{name.upper().replace('-', '_')}", help=text, **rest
    )


def _port(name: str, text: str) -> Any:
    return _option(name, text, min=0, max=65535)


def _behind(name: str) -> Any:
    text = f"Where the gateway finds {name}; by default port {PORTS[name]} on this machine."
    return _option(f"{name}-server", text, metavar="HOST:PORT")


def serve(
    service: Annotated[
        Literal["gateway", "classification", "severity", "augmentation"] | None,
        Argument(help="One service. With none, all run in this process."),
    ] = None,
    host: Annotated[str, _option("host", "Address to listen on.")] = _LOOPBACK,
    port: Annotated[
        int | None, _port("port", "By default 50051, or the port where the gateway looks for it.")
    ] = None,
    http_port: Annotated[
        int | None,
        _port("http-port", "The gateway's: by default 50080, or any free one if --port is given."),
    ] = None,
    metrics_port: Annotated[
        int | None, _port("metrics-port", "Serve /metrics, /livez and /readyz, in plain HTTP.")
    ] = None,
    processes: Annotated[
        int,
        _option(
            "processes",
            "Processes that share the ports, on Linux. More than one helps only a tiny model.",
            min=1,
            max=256,
        ),
    ] = 1,
    queue: Annotated[int, _option("queue", "Calls that may wait; more are refused.", min=0)] = 256,
    max_upload_mb: Annotated[
        int,
        _option(
            "max-upload-mb",
            "The largest photo in a call. Give each process twenty times this in memory.",
            min=1,
            max=500,
        ),
    ] = 100,
    upload_timeout: Annotated[
        float,
        _option(
            "upload-timeout",
            "Seconds for a gRPC call's photo to arrive, or for each megabyte over HTTP.",
            min=0.1,
        ),
    ] = 60,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], _option("log-level", "info logs each call.")
    ] = "info",
    api_keys: Annotated[
        Path | None, _option("api-keys", "Need one of these keys, one a line.", metavar="FILE")
    ] = None,
    tls: Annotated[
        Path | None, _option("tls", "Serve TLS with this tls.crt and tls.key.", metavar="DIR")
    ] = None,
    mutual_tls: Annotated[
        bool, _option("mutual-tls", "Need a client certificate that ca.crt in --tls has signed.")
    ] = False,
    classification_server: Annotated[str | None, _behind("classification")] = None,
    severity_server: Annotated[str | None, _behind("severity")] = None,
    augmentation_server: Annotated[str | None, _behind("augmentation")] = None,
    backend_tls: Annotated[
        Path | None,
        _option("backend-tls", "Call those with this ca.crt, tls.crt and tls.key.", metavar="DIR"),
    ] = None,
    tfserving: Annotated[
        str | None, _option("tfserving", "Classify through TF Serving there.", metavar="HOST:PORT")
    ] = None,
    tfserving_model: Annotated[
        str,
        _option("tfserving-model", "Its NAME, NAME:VERSION or NAME:LABEL; by default the latest."),
    ] = Backends.tfserving_model,
    feedback: Annotated[
        str | None,
        _option(
            "feedback",
            "Keep the labelled photos that callers send, in this folder or bucket.",
            metavar="DIR|URL",
        ),
    ] = None,
    feedback_quota_mb: Annotated[
        int, _option("feedback-quota-mb", "Refuse feedback once it holds this much.", min=1)
    ] = Backends.feedback_quota_mb,
    finder: options.Finder = None,
    classifier: options.Classifier = None,
    segmenter: options.Segmenter = None,
    rules: options.RuleFile = None,
    generator: options.Generator = None,
    style_network: options.StyleNetwork = "vgg16",
) -> None:
    """Serve gRPC, HTTP and the web page, all in one or a service at a time."""
    settings = dict(locals())
    own_models = {
        "classification": classifier or tfserving,
        "severity": finder or segmenter or rules,
        "augmentation": generator,
    }
    for name, own_model in own_models.items():
        option = f"{name}_server"
        if service == "gateway":
            settings[option] = settings[option] or f"{_LOOPBACK}:{PORTS[name]}"
        elif service:  # Only a gateway calls other services.
            settings[option] = None
        if settings[option] and own_model:
            raise SetupError(f"give models and rules to the {name} service, not to the gateway")
    if classifier and tfserving:
        raise SetupError("TF Serving has its own classifier; publish yours with `leafscope export`")
    if mutual_tls and not tls:
        raise SetupError("--mutual-tls needs --tls")
    if processes > 1 and sys.platform != "linux":
        raise SetupError("only Linux spreads connections among processes; leave out --processes")
    name = service or "gateway"
    if feedback and name != "gateway":
        raise SetupError(f"give --feedback to the gateway, not to the {name} service")
    if http_port is None:  # Two servers given different ports must not meet on this one.
        settings["http_port"] = PORTS["http"] if port is None else 0
    if port is None:
        settings["port"] = PORTS[name]
    settings["find_leaves"] = service != "classification"

    with _shared_metrics() if processes > 1 else nullcontext():
        from leafscope.server.launch import launch
        from leafscope.telemetry import logs

        logs.start_logging(log_level)
        launch(name, _filled(Backends, settings), _filled(Listening, settings))


@contextmanager
def _shared_metrics() -> Iterator[None]:
    """Give prometheus_client a folder for several processes' counts. It looks when imported."""
    with TemporaryDirectory(prefix="leafscope-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        yield


def _filled[Group: (Backends, Listening)](kind: type[Group], settings: dict[str, Any]) -> Group:
    """Make a dataclass from the settings that have its fields' names."""
    return kind(**{field.name: settings[field.name] for field in fields(kind)})
