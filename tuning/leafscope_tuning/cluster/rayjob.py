"""Fills in the RayJob, refusing what the cluster or its shell would misread."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path, PurePosixPath
from posixpath import normpath
from string import Template
from typing import Any

import yaml

from leafscope.errors import InvalidInputError

DEFINITION = Path(__file__).with_name("rayjob.yaml")
_GPU = "nvidia.com/gpu"
_IMAGE_USER = {"runAsUser": 10001, "runAsGroup": 10001, "fsGroup": 10001}
_NAME = re.compile(r"[a-z]([a-z0-9-]{0,45}[a-z0-9])?")
_PLAIN_WORD = re.compile(r"[\w@%+=:,./-]+", re.ASCII)
_QUANTITY = re.compile(r"\d+(\.\d+)?[KMGT]i?")
_TOLERATION = re.compile(r"([\w./-]+)(?:=([\w.-]+))?(?::(NoSchedule|PreferNoSchedule|NoExecute))?")


@dataclass(frozen=True)
class Pool:
    """The worker pods. The first `min_workers` stay even when they are idle."""

    workers: int
    min_workers: int
    gpus: int
    cpus: int
    memory: str
    shared_memory: str
    node_selector: Sequence[str]
    tolerations: Sequence[str]


def rayjob(
    name: str,
    command: Sequence[str],
    image: str,
    pool: Pool,
    *,
    volume: str,
    pull_secrets: Sequence[str] = (),
    env_secrets: Sequence[str] = (),
    openshift: bool = False,
) -> dict[str, Any]:
    """Build the RayJob that runs `leafscope COMMAND` on the pool, in the volume's root folder."""
    if not _NAME.fullmatch(name):
        raise InvalidInputError("a job's name is up to 47 small letters, digits and inner hyphens")
    if pool.min_workers > pool.workers:
        raise InvalidInputError("--min-workers is over --workers")
    if not all(map(_QUANTITY.fullmatch, (pool.memory, pool.shared_memory))):
        raise InvalidInputError("give memory in a Kubernetes unit, such as 32Gi")
    gpus = {_GPU: pool.gpus} if pool.gpus else {}
    values = {
        "name": name,
        "entrypoint": _entrypoint(command, pool),
        "image": image,
        "pullSecrets": [{"name": each} for each in pull_secrets],
        "envFrom": [{"secretRef": {"name": each}} for each in env_secrets],
        "user": {} if openshift else _IMAGE_USER,
        "volume": volume,
        "sharedMemory": pool.shared_memory,
        "workers": pool.workers,
        # KubeRay starts a job only when all of these run, and a search can begin with fewer.
        "firstWorkers": pool.min_workers if command[0] == "tune" else pool.workers,
        "minWorkers": pool.min_workers,
        "nodeSelector": dict(map(_selector, pool.node_selector)),
        "tolerations": [*map(_toleration, [*gpus, *pool.tolerations])],
        "resources": {"cpu": pool.cpus, "memory": pool.memory} | gpus,
    }
    template = Template(DEFINITION.read_text(encoding="utf-8"))
    filled = yaml.safe_load(template.substitute({k: json.dumps(v) for k, v in values.items()}))
    return dict(json.loads(json.dumps(filled)))  # With no parts shared, it prints with no aliases.


def _entrypoint(command: Sequence[str], pool: Pool) -> str:
    if list(command[:1]) not in (["tune"], ["train"]) and list(command[:2]) != [
        "dataset",
        "balance",
    ]:
        raise InvalidInputError("after `--`, give `tune ...`, `train ...` or `dataset balance ...`")
    # It passes through two shells, KubeRay's and Ray's, and no quoting is safe in both.
    if odd := [word for word in command if not _PLAIN_WORD.fullmatch(word)]:
        raise InvalidInputError(
            f"{odd[0][:80]!r} cannot go to the cluster; use only letters, digits and @%+=:,./_-"
        )
    words = [
        part for word in command for part in (word.split("=", 1) if word[:2] == "--" else [word])
    ]
    for flag, value in pairwise(words):
        if flag == "--out" and not PurePosixPath(
            normpath(PurePosixPath("/data", value))
        ).is_relative_to("/data"):
            raise InvalidInputError(
                f"--out {value} would be lost with the pods; put it under /data"
            )
    sizes = {"--workers": pool.workers, "--gpus-per-worker": pool.gpus}
    given = dict(pairwise(words))
    if (own := given.get("--gpus-per-worker", "0")).isdecimal() and int(own) > pool.gpus:
        raise InvalidInputError(f"no pod has {own} GPUs; give --gpus-per-worker before `--` too")
    added = [
        f"{flag} {n}" for flag, n in sizes.items() if flag not in words and words[0] != "dataset"
    ]
    return " ".join(["leafscope", *command, *added])


def _selector(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise InvalidInputError(f"write the node selector {text[:80]!r} as KEY=VALUE")
    return key, value


def _toleration(text: str) -> dict[str, Any]:
    """Parse KEY[=VALUE][:EFFECT], or a whole toleration as a JSON object."""
    if text.startswith("{"):
        with suppress(json.JSONDecodeError):
            return dict(json.loads(text))
    if not (found := _TOLERATION.fullmatch(text)):
        raise InvalidInputError(f"write the toleration {text[:80]!r} as KEY[=VALUE][:EFFECT]")
    key, value, effect = found.groups()
    fields = {
        "key": key,
        "operator": "Equal" if value else "Exists",
        "value": value,
        "effect": effect,
    }
    return {name: each for name, each in fields.items() if each}
