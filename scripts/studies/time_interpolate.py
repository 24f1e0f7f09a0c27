"""Times PyTorch's interpolate on the resize cases of a log, for `abba compare`.

Each case is tried channels-last and channels-first, and the faster layout is recorded, with no
charge for converting. Where PyTorch lacks a mode (bilinear's default, nearest's aligned corners),
it runs one that samples slightly different positions at the same sizes.
"""

import argparse
import importlib
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Any, Callable

SAMPLES = 10
SAMPLE_NS = 5e6
# The GPU spins for 20 ms or more, in which Python can queue this many calls.
GATE_CYCLES = 60_000_000
MOST_GATED_CALLS = 256
CASE = re.compile(r"^Benchmark(resize_(?:nearest|bilinear)/\S+)\s", re.MULTILINE | re.IGNORECASE)


def mode_options(operator: str, mode: str) -> dict[str, Any]:
    if operator.lower() == "resize_nearest":
        return {"mode": "nearest-exact" if mode == "half_pixel" else "nearest"}
    return {"mode": "bilinear", "align_corners": mode == "align_corners"}


def time_calls(torch: Any, device: str, call: Callable[[], Any], calls: int) -> float:
    """Nanoseconds a call: on a GPU without the launching, as abba times it."""
    if device == "cpu":
        start = time.perf_counter_ns()
        for _ in range(calls):
            call()
        return (time.perf_counter_ns() - start) / calls
    started, stopped = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.cuda._sleep(GATE_CYCLES)
    started.record()
    for _ in range(calls):
        call()
    stopped.record()
    torch.cuda.synchronize()
    return float(started.elapsed_time(stopped)) * 1e6 / calls


def time_case(torch: Any, name: str) -> tuple[int, list[float]]:
    """The calls in a sample, and the samples of the faster layout."""
    operator, *pairs = name.split("/")
    case = dict(pair.split("=", 1) for pair in pairs)
    device = "cuda" if case.get("device") == "gpu" else "cpu"
    size = (int(case["oh"]), int(case["ow"]))
    options = mode_options(operator, case.get("mode", "default"))
    nhwc = torch.rand([int(case[key]) for key in "nhwc"], device=device).permute(0, 3, 1, 2)

    def time_layout(images: Any) -> tuple[int, list[float]]:
        def call() -> Any:
            return torch.nn.functional.interpolate(images, size=size, **options)

        time_calls(torch, device, call, 2)
        calls = max(1, round(SAMPLE_NS / time_calls(torch, device, call, 2)))
        if device == "cuda":
            calls = min(calls, MOST_GATED_CALLS)
        return calls, [time_calls(torch, device, call, calls) for _ in range(SAMPLES)]

    results = [time_layout(images) for images in (nhwc, nhwc.contiguous())]
    return min(results, key=lambda result: statistics.median(result[1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="a log from `abba run resize`")
    parser.add_argument("output", type=Path, help="the log to write")
    arguments = parser.parse_args()
    try:
        names = dict.fromkeys(CASE.findall(arguments.cases.read_text(encoding="utf-8")))
        if not names:
            sys.exit(f"{arguments.cases} has no timed resize case")
        torch = importlib.import_module("torch")
        lines = ["abba-format: 1", "cold: off", f"source: PyTorch {torch.__version__}"]
        for name in names:
            calls, samples = time_case(torch, name)
            lines += [f"Benchmark{name} {calls} {sample:.1f} ns/op" for sample in samples]
        arguments.output.write_text("\n".join(lines) + "\n", encoding="utf-8")
    except (OSError, UnicodeError, ImportError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
