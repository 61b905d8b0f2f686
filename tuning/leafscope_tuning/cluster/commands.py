"""The `leafscope cluster` commands, which submit, follow and cancel RayJobs.

Each imports its libraries only when it runs, so that help is instant.
"""

import secrets
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option, Typer, echo

from leafscope.config import extras
from leafscope.errors import InvalidInputError
from leafscope_training.cli.options import GpusPerWorker

if TYPE_CHECKING:
    from leafscope_tuning.cluster.jobs import Jobs

_Name = Annotated[str, Argument(help="The RayJob, as `submit` printed it.")]
_Namespace = Annotated[
    str | None,
    Option("--namespace", "-n", envvar="LEAFSCOPE_NAMESPACE", help="By default the context's."),
]
_Wait = Annotated[bool, Option("--wait", help="Wait for the end, and exit with 1 if it failed.")]
_Patience = Annotated[
    float, Option(min=0, help="Seconds to wait for an operator, or for a cluster out of reach.")
]

app = Typer(help="Run tune, train or balance on Kubernetes, as a RayJob.", no_args_is_help=True)


@app.command()
def submit(
    context: Context,
    command: Annotated[
        list[str],
        Argument(metavar="-- COMMAND...", help="Such as: tune --data photos --out search"),
    ],
    image: Annotated[str, Option(envvar="LEAFSCOPE_IMAGE", help="Leafscope's `full` image.")],
    workers: Annotated[int, Option(min=1, max=1024, help="Worker pods, at most.")] = 1,
    gpus_per_worker: GpusPerWorker = 0,
    min_workers: Annotated[int, Option(min=0, help="Worker pods that stay when idle.")] = 0,
    cpus_per_worker: Annotated[
        int | None, Option(min=1, help="By default 4 for each GPU, or 4.")
    ] = None,
    memory_per_worker: Annotated[
        str | None, Option(help="By default 16Gi for each GPU, or 16Gi.")
    ] = None,
    shared_memory: Annotated[str, Option(help="Of that, /dev/shm for Ray and NCCL.")] = "4Gi",
    volume: Annotated[
        str, Option(metavar="CLAIM", help="A ReadWriteMany claim, mounted as /data.")
    ] = "leafscope-data",
    node_selector: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Where workers may run.")
    ] = None,
    toleration: Annotated[
        list[str] | None,
        Option(metavar="KEY[=VALUE][:EFFECT]", help="Besides nvidia.com/gpu. JSON will also do."),
    ] = None,
    pull_secret: Annotated[list[str] | None, Option(help="A Secret for the registry.")] = None,
    env_secret: Annotated[
        list[str] | None, Option(help="A Secret of variables, such as object storage's keys.")
    ] = None,
    openshift: Annotated[
        bool, Option("--openshift", help="Let the cluster assign the pods' user and group.")
    ] = False,
    owner: Annotated[
        str,
        Option(metavar="CONFIGMAP", help="Start the job once for this ConfigMap, and end with it."),
    ] = "",
    name: Annotated[str, Option(help="By default a new one.")] = "",
    namespace: _Namespace = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only print the RayJob.")] = False,
    wait: _Wait = False,
    patience: _Patience = 120,
) -> None:
    """Start a RayJob that runs a Leafscope command, and print its name."""
    import yaml

    from leafscope_tuning.cluster.rayjob import Pool, rayjob

    units = max(gpus_per_worker, 1)
    cpus, memory = cpus_per_worker or 4 * units, memory_per_worker or f"{16 * units}Gi"
    places = node_selector or [], toleration or []
    pool = Pool(workers, min_workers, gpus_per_worker, cpus, memory, shared_memory, *places)
    name = name or f"leafscope-{command[0]}-{secrets.token_hex(3)}"
    job = rayjob(
        name,
        command,
        image,
        pool,
        volume=volume,
        pull_secrets=pull_secret or [],
        env_secrets=env_secret or [],
        openshift=openshift,
    )
    _check_usage(context.find_root().command, command)
    if dry_run:
        job["metadata"] |= {"namespace": namespace} if namespace else {}
        echo(yaml.safe_dump(job, sort_keys=False, width=1000), nl=False)
        return
    if owner:
        _jobs(namespace).submit_once(job, owner)
    else:
        _jobs(namespace).submit(job)
    echo(name)
    if wait:
        status(name, namespace, wait, patience)


@app.command()
def status(
    name: _Name, namespace: _Namespace = None, wait: _Wait = False, patience: _Patience = 120
) -> None:
    """Say how a job stands, and exit with 1 if it has failed."""
    jobs = _jobs(namespace)
    for each in jobs.follow(name, patience) if wait else [jobs.status(name)]:
        echo(f"{name}: {each}")
        if each.failed:
            raise Exit(1)


@app.command()
def logs(
    name: _Name,
    namespace: _Namespace = None,
    follow: Annotated[bool, Option("--follow", "-f", help="Go on until it ends.")] = False,
) -> None:
    """Print a job's output."""
    for chunk in _jobs(namespace).logs(name, follow):
        echo(chunk, nl=False)


@app.command()
def cancel(name: _Name, namespace: _Namespace = None) -> None:
    """Delete a job with its pods and log. Its work stays on the volume, to be resumed."""
    _jobs(namespace).cancel(name)
    echo(f"{name}: cancelled")


def _check_usage(command: Any, words: list[str]) -> None:
    """Find a mistyped option before the pool starts. Its files are not here to be checked."""
    name = ""
    while hasattr(command, "commands"):
        name, *words = words
        command = command.commands[name]
    given, extra, _ = command.make_parser(Context(command, info_name=name)).parse_args(words)
    if extra:
        raise InvalidInputError(f"`{name}` does not take {extra[0]!r}")
    for each in command.params:
        if each.required and not isinstance(given.get(each.name), str):
            raise InvalidInputError(f"`{name}` needs {each.opts[0]}")


def _jobs(namespace: str | None) -> Jobs:
    extras.require_extra("train")
    from leafscope_tuning.cluster.jobs import Jobs

    return Jobs(namespace)
