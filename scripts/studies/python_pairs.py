"""The benchmarks of python-study. AFTER=1 selects the changed code; PLANT is a loss in percent.

Run as a program, it prints the nanoseconds that one benchmark takes alone."""

from __future__ import annotations

import json
import os
import sys
import time

AFTER = os.environ.get("AFTER") == "1"
STEPS = 2000 + 20 * int(os.environ.get("PLANT", 0))


class Three:
    def setup(self) -> None:
        self.words = [f"word{index * 7919 % 1009}" for index in range(2000)]
        self.records = [{"id": index, "tags": self.words[index:index + 3]} for index in range(100)]

    def time_planted(self) -> None:
        state = 1 << 20
        for _ in (None,) * STEPS:
            state = state * 5 % 1000003

    def time_count(self) -> int:
        counts: dict[str, int] = {}
        for word in self.words:
            counts[word] = counts.get(word, 0) + 1
        return len(counts)

    def time_json(self) -> object:
        return json.loads(json.dumps(self.records))


def cache_bytes(level: int) -> int:
    with open(f"/sys/devices/system/cpu/cpu0/cache/index{level}/size") as file:
        return int(file.read().strip().rstrip("K")) << 10


class Table:
    """A table grows from a quarter to three quarters of a cache, and needs fewer lookups."""
    params, param_names = [0, 2, 3], ["cache"]

    def setup(self, level: int) -> None:
        import numpy
        size = cache_bytes(level) * (3 if AFTER else 1) // 32
        self.table = numpy.ones(size)
        lookups = 1500 if AFTER else 2000
        self.batches = numpy.random.default_rng(1).integers(size, size=(509, lookups), dtype="i4")

    def time_lookups(self, level: int) -> None:
        self.table.take(self.batches[time.perf_counter_ns() // 64 % 509])


def time_waiting() -> None:
    time.sleep(0.002 if AFTER else 0.001)


class Product:
    """A matrix product gets BLAS's threads, which spin when it ends."""

    def setup(self) -> None:
        import numpy
        self.matrix = numpy.ones((300, 300), "f4" if AFTER else "f8")

    def time_threads(self) -> None:
        self.matrix @ self.matrix


def time_garbage() -> None:
    """Nodes gain a link to their parent, so only the collector can free them."""
    for _ in range(300):
        parent: list[object] = []
        parent.append([parent if AFTER else None])


def alone(name: str) -> float:
    path, _, value = name.partition("/")
    owner, _, method = path.rpartition(".")
    arguments = [int(value.partition("=")[2])] if value else []
    instance = globals()[owner]() if owner else sys.modules[__name__]
    getattr(instance, "setup", lambda: None)(*arguments)
    function = getattr(instance, method)
    for seconds in (0.1, 0.15):
        calls, start = 0, time.perf_counter()
        while time.perf_counter() - start < seconds:
            for _ in range(10):
                function(*arguments)
            calls += 10
    return 1e9 * (time.perf_counter() - start) / calls


if __name__ == "__main__":
    print(alone(sys.argv[1]))
