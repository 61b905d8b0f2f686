"""Load-tests the separate services: at five times their capacity, or in a long soak test."""

import asyncio
import itertools
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import grpc
import numpy as np
from grpc_health.v1 import health_pb2, health_pb2_grpc

from benchmarks.servers import Server, split
from leafscope.imaging import read, resize
from leafscope.imaging.encoding import jpeg
from leafscope.v1.gateway_pb2 import DiagnoseRequest
from leafscope.v1.gateway_pb2_grpc import GatewayServiceStub
from leafscope_training.dataset.manifest import read_manifest

_Seconds = dict[str, list[float]]


class Load:
    """A load generator, which records how long each call took, by its status."""

    def __init__(self, server: Server, photos: list[bytes]) -> None:
        channel = grpc.aio.insecure_channel(server.address)
        self._diagnose = GatewayServiceStub(channel).Diagnose
        self._check = health_pb2_grpc.HealthStub(channel).Check
        self._photos: Iterator[bytes] = itertools.cycle(photos)
        self.seconds: _Seconds = defaultdict(list)

    async def call(self) -> None:
        start, request = time.monotonic(), DiagnoseRequest(image={"content": next(self._photos)})
        try:
            status = (
                "partial" if (await self._diagnose(request, timeout=10)).severity_failed else "OK"
            )
        except grpc.RpcError as error:
            status = error.code().name
        self.seconds[status].append(time.monotonic() - start)

    async def closed(self, callers: int, seconds: float) -> float:
        """Run a closed loop, in which each caller waits for its answer. Returns the rate."""

        async def caller() -> None:
            while time.monotonic() < start + seconds:
                await self.call()

        self.seconds, start = defaultdict(list), time.monotonic()
        await asyncio.gather(*(caller() for _ in range(callers)))
        return len(self.seconds["OK"]) / (time.monotonic() - start)

    async def open(self, rate: float, seconds: float) -> float:
        """Run an open loop at a fixed rate, with health checks. Returns the goodput."""
        self.seconds, start = defaultdict(list), time.monotonic()
        async with asyncio.TaskGroup() as calls:
            for number in range(int(rate * seconds)):
                await asyncio.sleep(start + number / rate - time.monotonic())
                calls.create_task(self.call())
                if number % int(rate) == 0:
                    calls.create_task(self._healthy())
        return len(self.seconds["OK"]) / (time.monotonic() - start)

    async def _healthy(self) -> None:
        start, reply = (
            time.monotonic(),
            await self._check(health_pb2.HealthCheckRequest(), timeout=1),
        )
        self.seconds[f"health {reply.ServingStatus.Name(reply.status)}"].append(
            time.monotonic() - start
        )


async def overload(server: Server, photos: list[bytes]) -> None:
    """Find the peak rate, offer five times as much, and print the goodput and latencies."""
    load = Load(server, photos)
    await load.closed(16, 3)
    peak = await load.closed(16, 20)
    print(f"peak: {peak:.1f} answers a second; MB {server.megabytes()}")
    goodput = await load.open(5 * peak, 20)
    print(f"at five times that: {goodput:.1f}, or {goodput / peak:.0%}; MB {server.megabytes()}")
    for status, seconds in load.seconds.items():
        middle, high, most = 1000 * np.percentile(seconds, (50, 99, 100))
        print(
            f"  {status}: {len(seconds)}; ms median {middle:.0f}, p99 {high:.0f}, most {most:.0f}"
        )


async def soak(server: Server, photos: list[bytes], large: bytes, minutes: int) -> None:
    """Send good, broken and large photos, and print the statuses and memory each minute."""
    bad = [b"", b"no photo", large[: len(large) // 2], photos[0][:500]]
    mixed = [
        each for n, photo in enumerate(photos) for each in (photo, [large, *bad, *photos][n % 10])
    ]
    load = Load(server, mixed)
    for minute in range(1, minutes + 1):
        await load.closed(4, 60)
        counts = {status: len(each) for status, each in load.seconds.items()}
        print(f"minute {minute}: {counts}; MB {server.megabytes()}", flush=True)


def main(data: Path, minutes: int) -> None:
    paths = [photo.path for photo in read_manifest(data) if photo.split == "val"]
    paths = [paths[index] for index in np.random.default_rng(0).permutation(len(paths))[:200]]
    photos = [path.read_bytes() for path in paths]
    with split("--queue", "64") as server:
        if minutes:
            asyncio.run(soak(server, photos, jpeg(resize(read(paths[0]), 4000, 3000)), minutes))
        else:
            asyncio.run(overload(server, photos))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
