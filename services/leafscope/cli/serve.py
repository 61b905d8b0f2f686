"""`leafscope serve`."""

from typing import Annotated, Literal

from typer import Argument, Option

from leafscope.cli import options
from leafscope.settings import PORTS, Backends

_LOOPBACK = "127.0.0.1"


def serve(
    service: Annotated[
        Literal["gateway", "classification", "severity"] | None,
        Argument(help="One service. With none, all run in this process."),
    ] = None,
    host: Annotated[str, Option(envvar="LEAFSCOPE_HOST", help="Address to listen on.")] = _LOOPBACK,
    port: Annotated[
        int | None,
        Option(
            min=0,
            max=65535,
            envvar="LEAFSCOPE_PORT",
            help="By default 50051, or 50052 for classification and 50053 for severity.",
        ),
    ] = None,
    http_port: Annotated[
        int | None,
        Option(
            min=0,
            max=65535,
            envvar="LEAFSCOPE_HTTP_PORT",
            help="The gateway's HTTP port: by default 50080, or any free one if --port is given.",
        ),
    ] = None,
    classification_server: Annotated[
        str | None,
        Option(
            metavar="HOST:PORT",
            envvar="LEAFSCOPE_CLASSIFICATION_SERVER",
            help="Where the gateway finds classification; by default its port on this machine.",
        ),
    ] = None,
    severity_server: Annotated[
        str | None,
        Option(
            metavar="HOST:PORT",
            envvar="LEAFSCOPE_SEVERITY_SERVER",
            help="Where the gateway finds severity; by default its port on this machine.",
        ),
    ] = None,
    classifier: options.Classifier = None,
    segmenter: options.Segmenter = None,
    rules: options.RuleFile = None,
) -> None:
    """Serve gRPC, HTTP and the web page, all in one or a service at a time."""
    import asyncio
    import logging

    from leafscope import serving
    from leafscope.errors import SetupError

    if service == "gateway":
        classification_server = classification_server or f"{_LOOPBACK}:{PORTS['classification']}"
        severity_server = severity_server or f"{_LOOPBACK}:{PORTS['severity']}"
    elif service:
        classification_server = severity_server = None
    if (classification_server and classifier) or (severity_server and (segmenter or rules)):
        raise SetupError("give bundles and rules to the service that uses them, not to the gateway")
    backends = Backends(classifier, segmenter, rules, classification_server, severity_server)
    name = service or "gateway"
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    if http_port is None:  # Two servers given different ports must not meet on this one.
        http_port = PORTS["http"] if port is None else 0
    asyncio.run(
        serving.serve(name, backends, host, PORTS[name] if port is None else port, http_port)
    )
