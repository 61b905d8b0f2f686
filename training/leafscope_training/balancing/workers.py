"""Makes the planned synthetic photos in parallel, on Ray actors."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import ray
from ray.util import ActorPool
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random_exponential

from leafscope.augmentation.limits import SLOWEST_SECONDS
from leafscope.client import Client, OverloadedError
from leafscope.config.libraries import allow_large_photos
from leafscope.errors import LeafscopeError
from leafscope.storage.outputs import atomic_write
from leafscope.v1.augmentation_pb2 import AugmentResponse
from leafscope_training.balancing.plan import Order
from leafscope_training.engine.progress import progress_bars
from leafscope_training.launch import ray_cluster


@dataclass(frozen=True)
class AugmentSettings:
    """The augmentation settings that all workers share."""

    server: str | None
    generator: Path | None
    style_network: str
    size: int
    steps: int

    def client(self) -> Client:
        """Make a client that augments on the server, or in this process if there is none."""
        return Client(
            self.server,
            timeout=SLOWEST_SECONDS,
            generator=self.generator,
            style_network=self.style_network,
        )


class AugmentWorker:
    """A Ray actor that makes synthetic photos and saves each one atomically."""

    def __init__(self, augmentation: AugmentSettings) -> None:
        allow_large_photos()
        self._how, self._client = augmentation, augmentation.client()

    @retry(
        retry=retry_if_exception_type(OverloadedError),
        wait=wait_random_exponential(max=20),
        stop=stop_after_delay(SLOWEST_SECONDS),
        reraise=True,
    )
    def fill(self, order: Order, paths: list[Path]) -> int:
        """Make an order's photos at `paths`, retrying on overload, and return their number."""
        for path, made in zip(paths, self._photos(order), strict=True):
            with atomic_write(path) as draft:
                draft.write_bytes(made.jpeg)
        return len(paths)

    def _photos(self, order: Order) -> Iterator[AugmentResponse]:
        return self._client.augment(
            order.source.path if order.source else None,
            method=order.method,
            count=order.count,
            seed=order.seed,
            label=order.label,
            styles=order.styles,
            steps=self._how.steps,
            size=self._how.size,
        )


def make_all(missing: dict[Order, list[Path]], how: AugmentSettings, address: str | None) -> None:
    """Make the photos of all the orders, on every core of a Ray cluster."""
    with ray_cluster.connected(address), progress_bars() as progress:
        actor = ray.remote(num_cpus=1, max_restarts=3, max_task_retries=3)(AugmentWorker)
        count = min(max(int(ray.cluster_resources().get("CPU", 0)), 1), len(missing))
        pool = ActorPool([actor.remote(how) for _ in range(count)])
        bar = progress.add_task("making photos", total=sum(map(len, missing.values())))
        try:
            for done in pool.map_unordered(
                lambda maker, job: maker.fill.remote(*job), list(missing.items())
            ):
                progress.advance(bar, done)
        except ray.exceptions.RayTaskError as error:
            raise (error.cause if isinstance(error.cause, LeafscopeError) else error) from None
