"""Sets one benchmark up, calls it, and times it."""

from __future__ import annotations

import gc
import os
from _random import Random  # `random` itself is slow to import
from itertools import repeat
from resource import RUSAGE_SELF, getrusage
from time import perf_counter_ns, process_time_ns, thread_time_ns
from types import AsyncGeneratorType, CoroutineType, GeneratorType, ModuleType

import abba_values
from abba_suite import Benchmark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

ESTIMATE_NS, LONG_CALL_NS = 2e6, 100e6
# Logs of the ratio of two calls' times. The first is a factor of two.
OTHER_WORK, SLIGHT_GAP = 0.69, 0.01
# What a setup may add to the next call merely by having run, and how a median's error follows from
# the median deviation.
COLD_NS, MEDIAN_ERROR = 20e3, 1.86
MOST_TRIALS, TRIALS_NS, SWEPT_BYTES = 25, 200e6, 16 << 20

generator = Random()
scattered: list[bytes] = []


def scatter_heap() -> None:
    """The system moves the heap from process to process, but within it the same program puts its
    objects in the same places. That luck must not last from round to round. Both sides
    draw the same lots."""
    lots = generator.getrandbits(8192).to_bytes(1024, "little")
    blocks = [bytes(2 * lot) for lot in lots] + [bytes(512 + 16 * lot) for lot in lots[:8]]
    scattered.extend(block for block, lot in zip(blocks, lots[::-1] * 2) if lot & 1)


def middle(values: list[float]) -> float:
    ordered = sorted(values)
    return (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


def thread_count() -> int:
    return len(os.listdir("/proc/self/task"))


def looping(function: Any, arguments: tuple[Any, ...]) -> Callable[[int, Any], float]:
    """Compiled for its arguments, since a call with * costs as much as a small function."""
    names = "".join(f"a{index}, " for index in range(len(arguments)))
    scope = {"repeat": repeat}
    exec(f"def bind(function, {names}):\n"
         "  def loop(calls, clock):\n"
         "    steps = repeat(None, calls)\n"
         "    start = clock()\n"
         f"    for _ in steps: function({names})\n"
         "    return clock() - start\n"
         "  return loop", scope)
    bind: Any = scope["bind"]
    loop: Callable[[int, Any], float] = bind(function, *arguments)
    return loop


class Skip(NotImplementedError):
    """The benchmark does not apply here."""


class Trial:
    def __init__(self, benchmark: Benchmark, place: str) -> None:
        self.benchmark, self.arguments = benchmark, benchmark.values
        self.setups = benchmark.hooks("setup")[::-1]
        self.teardowns = benchmark.hooks("teardown")
        self.setup_cache = benchmark.attribute("setup_cache")
        self.is_set_up = self.fresh = self.used = False
        self.cpus: set[int] = set()
        timer = benchmark.attribute("timer")
        # A suite may have a helper of this name, but a clock is built in or takes no argument.
        is_clock = callable(timer) and not isinstance(timer, type) and not getattr(
            getattr(timer, "__code__", None), "co_argcount", 0)
        self.clock = (lambda: timer() * 1e9) if is_clock else perf_counter_ns
        if self.setup_cache:
            code = getattr(self.setup_cache, "__wrapped__", self.setup_cache).__code__
            directory = f"{place}/cache{code.co_filename}:{code.co_firstlineno}"
            os.makedirs(directory, exist_ok=True)
            os.chdir(directory)
            self.cache_file = directory + ".pickle"

    @staticmethod
    def is_skip(fault: BaseException) -> bool:
        """Only a setup may skip by a plain NotImplementedError."""
        return any(kind.__name__ == "SkipNotImplemented" or kind is Skip
                   for kind in type(fault).__mro__)

    def make_cache(self) -> None:
        """Once in a run, for all the benchmarks that share it."""
        if not self.setup_cache or os.path.exists(self.cache_file):
            return
        import pickle
        try:
            for setup in self.setups:
                if getattr(getattr(setup, "__code__", None), "co_argcount", 1) == 0:
                    setup()
            data = pickle.dumps(self.setup_cache())
        except NotImplementedError as fault:
            raise Skip(f"setup_cache declines it: {fault}".rstrip(": ")) from None
        with open(self.cache_file, "wb") as file:
            file.write(data)

    def start(self, fresh: bool) -> None:
        if self.benchmark.values in self.benchmark.attribute("skip_params", []):
            raise Skip("these parameters are in its skip_params")
        if self.setup_cache:
            import pickle
            with open(self.cache_file, "rb") as file:
                cache = pickle.load(file)
            self.arguments = self.arguments if cache is None else (cache, *self.arguments)
        scatter_heap()
        self.fresh, self.loop = fresh, looping(self.benchmark.function, self.arguments)
        self.set_up()

    def set_up(self) -> None:
        self.tear_down()
        try:
            for setup in self.setups:
                setup(*self.arguments)
        except NotImplementedError as fault:
            raise Skip(f"its setup declines it: {fault}".rstrip(": ")) from None
        self.is_set_up, self.used = True, False
        # The collector stays on, but a call pays only for the garbage of calls.
        gc.collect()

    def tear_down(self) -> None:
        was_set_up, self.is_set_up = self.is_set_up, False
        for teardown in self.teardowns if was_set_up else []:
            teardown(*self.arguments)

    def time(self, calls: int) -> float:
        """A stretch that ran on one thread and never waited costs its CPU time, if it was
        preempted: the rest is another program's."""
        self.used = True
        earlier, whole, own = getrusage(RUSAGE_SELF), process_time_ns(), thread_time_ns()
        ns = self.loop(calls, self.clock)
        own, whole = thread_time_ns() - own, process_time_ns() - whole
        later = getrusage(RUSAGE_SELF)
        if later.ru_nivcsw > earlier.ru_nivcsw and later.ru_nvcsw == earlier.ru_nvcsw and (
                whole - own < own / 20 and self.clock is perf_counter_ns):
            return min(ns, own)
        return ns

    def run(self, calls: int) -> float:
        if not self.fresh:
            return self.time(calls)
        ns = 0.0
        for _ in range(calls):
            if self.used:
                self.set_up()
            ns += self.time(1)
        return ns

    def turn(self, lead_in: int, calls: int, cpu: int) -> tuple[float, float, int]:
        """Gives a call's time, what it costs with any setup, and the process's threads. The process
        waits on `cpu`, so that both sides start there, but runs unpinned, since any thread or
        process that it starts would inherit the pin."""
        if self.cpus:
            os.sched_setaffinity(0, self.cpus)
        self.run(lead_in)
        start = perf_counter_ns()
        ns = self.run(calls)
        cost = perf_counter_ns() - start
        self.cpus, threads = os.sched_getaffinity(0), thread_count()
        if cpu in self.cpus:
            os.sched_setaffinity(0, [cpu])
        return max(ns, 1) / calls, cost / calls, threads

    def state(self) -> bytes | None:
        """A digest of what a setup could have made; None if some of that cannot be read."""
        import hashlib
        import pickle
        *_, owner, module = self.benchmark.sources
        held = [value for name, value in vars(module).items() if not name.startswith("__")
                and not callable(value) and not isinstance(value, ModuleType)]
        digest = hashlib.sha256()
        sink: Any = type("Sink", (), {"write": digest.update})
        try:
            pickle.Pickler(sink, -1).dump((getattr(owner, "__dict__", None), self.arguments, held))
        except Exception:
            return None
        return digest.digest()

    def save_value(self, value_file: str) -> None:
        value = self.benchmark.function(*self.arguments)
        if isinstance(value, (CoroutineType, AsyncGeneratorType)) or (
                isinstance(value, GeneratorType) and value.gi_code is getattr(
                    self.benchmark.function, "__code__", None)):
            raise TypeError("a call of an async or generator function runs none of its body")
        abba_values.save(value, value_file)
        self.used = True

    def probe(self, value_file: str) -> tuple[int, float, float, float]:
        """Saves what the first call returns. Gives whether each call needs a setup of its own,
        about what a call then costs, and `first_call_gap`."""
        self.start(fresh=False)
        in_doubt = self.setups and not self.benchmark.attribute("abba_setup_once")
        earlier = self.state() if in_doubt else None
        self.save_value(value_file)
        gap = error = 0.0
        if in_doubt:
            self.fresh = bool(self.benchmark.attribute("number", 0) or not earlier
                              or earlier != self.state())
        if in_doubt and not self.fresh:
            gap, error = self.first_call_gap()
            self.fresh = abs(gap) > OTHER_WORK
        calls, start = 0, perf_counter_ns()
        while not calls or perf_counter_ns() - start < ESTIMATE_NS:
            self.run(calls + 1)
            calls += calls + 1
        return int(self.fresh), (perf_counter_ns() - start) / calls, gap, error

    def first_call_gap(self) -> tuple[float, float]:
        """The log of the time of the first call after a setup over that of the next, and its error.
        It shows state wherever that lies. Infinite where calls cannot share a setup, or gain
        nothing by it. A setup leaves the processor's caches cold, so both calls get cold ones."""
        from math import copysign, inf, log
        sweep, start = b"x" * SWEPT_BYTES, perf_counter_ns()
        gaps: list[float] = []
        while len(gaps) < MOST_TRIALS:
            self.set_up()
            sweep.find(b"y")
            first = self.time(1)
            if first >= LONG_CALL_NS:
                return inf, 0
            gc.collect()
            sweep.find(b"y")
            try:
                later = max(self.time(1), 1)
            except Exception:
                return inf, 0
            excess = copysign(max(abs(first - later) - COLD_NS, 0), first - later)
            gaps.append(log(max(later + excess, 1) / later))
            late, slight = perf_counter_ns() - start > TRIALS_NS, abs(middle(gaps)) < SLIGHT_GAP
            if len(gaps) >= ((1 if slight else 5) if late else (3 if slight else MOST_TRIALS)):
                break
        gap = middle(gaps)
        return gap, MEDIAN_ERROR * middle([abs(one - gap) for one in gaps]) / len(gaps) ** 0.5

    def finish(self) -> dict[str, float]:
        if self.cpus:
            os.sched_setaffinity(0, self.cpus)
        further = self.benchmark.attribute("abba_values")
        values = dict(further(*self.arguments)) if callable(further) and self.is_set_up else {}
        self.tear_down()
        return values
