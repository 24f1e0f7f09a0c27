#!/usr/bin/env python3
"""Measures abba on Google Benchmark programs, as docs/rates.md reports it. Run it from the root.

rates: builds SOURCE twice, the second time with -DDEFINE, which must make only CASE slower. Counts
       abba's verdicts, and with --compare those of Google Benchmark's compare.py in the same time.
truth: sets abba's ratio for each change in changes.cc beside that of each side alone.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

WORK = Path("build/gbench-study")
FLAGS = ("slower", "faster")
Verdicts = dict[str, str]


def output(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(f"{command[0]} failed: {done.stdout}{done.stderr}")
    return done.stdout


def build(source: str, *defines: str) -> Path:
    program = WORK / "-".join([Path(source).stem, *defines]).replace("=", "")
    if not program.exists() or program.stat().st_mtime < os.stat(source).st_mtime:
        subprocess.run([os.environ.get("CXX", "c++"), "-O2", *(f"-D{each}" for each in defines),
                        source, "-lbenchmark", "-pthread", "-o", str(program)], check=True)
    return program


def abba(old: Path, new: Path, options: argparse.Namespace) -> Any:
    return json.loads(output(os.environ.get("ABBA", "build/abba"), "perf", "--before-exec", old,
                             "--after-exec", new, "--budget", options.budget, "--margin",
                             options.margin, "--format", "json"))


def compare(script: str, old: Path, new: Path, seconds: float, cases: int) -> Verdicts:
    """By its U test at its own 5%. It asks for nine repetitions or more, and has no `same`."""
    repetitions, dump = 20, WORK / "compare.json"
    dump.unlink(missing_ok=True)
    output(sys.executable, script, "-d", dump, "benchmarks", old, new,
           f"--benchmark_repetitions={repetitions}",
           f"--benchmark_min_time={seconds / (2 * cases * repetitions * 1.4):f}")
    return {case["name"]: "inconclusive" if case["utest"]["time_pvalue"] >= 0.05
            else FLAGS[statistics.median(run["time"] for run in case["measurements"]) < 0]
            for case in json.loads(dump.read_text()) if case["utest"]}


def tally(tool: str, runs: list[tuple[Verdicts, float]], planted: str) -> None:
    others = [[verdict for name, verdict in run.items() if name != planted] for run, _ in runs]
    print(f"{tool}: found in {sum(run.get(planted) == 'slower' for run, _ in runs)} of {len(runs)}"
          f" runs; {sum(run.count('same') for run in others)} of {sum(map(len, others))} unchanged"
          f" cases same; {sum(any(each in FLAGS for each in run) for run in others)} runs with a"
          f" false flag; {statistics.mean(seconds for _, seconds in runs):.1f} s a run", flush=True)


def rates(old: Path, new: Path, options: argparse.Namespace) -> None:
    ours, theirs = [], []
    for _ in range(options.runs):
        start = time.monotonic()
        results = abba(old, new, options)["results"]
        seconds = time.monotonic() - start
        ours.append(({result["name"]: result["verdict"] for result in results}, seconds))
        print(f"{seconds:.1f} s:", *(f"{each['name']} {each['verdict']} {each['ratio'] or 0:.3f};"
                                     for each in results if each["verdict"] != "same"), flush=True)
        if options.compare:
            start = time.monotonic()
            verdicts = compare(options.compare, old, new, seconds, len(results))
            theirs.append((verdicts, time.monotonic() - start))
    for tool, runs in ("abba", ours), ("compare.py", theirs):
        if runs:
            tally(tool, runs, options.case)


def alone(program: Path, name: str) -> float:
    printed = output(program, f"--benchmark_filter=^{name}$", "--benchmark_min_time=0.2",
                     "--benchmark_format=json")
    return float(json.loads(printed)["benchmarks"][0]["real_time"])


def truth(old: Path, new: Path, options: argparse.Namespace) -> None:
    report = abba(old, new, options)
    for result in report["results"]:
        ratios = []
        for run in range(options.runs):
            order = (new, old) if run % 2 else (old, new)
            times = {side: alone(side, result["name"]) for side in order}
            ratios.append(times[new] / times[old])
        print(f"{result['name']}: abba {result['verdict']} {result['ratio'] or 0:.3f}; alone "
              f"{statistics.median(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})",
              *(each["message"] for each in report["warnings"]
                if each["benchmark"] == result["name"]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["rates", "truth"])
    parser.add_argument("--source", default="tests/exec/bench.cc")
    parser.add_argument("--define", default="PLANT=3")
    parser.add_argument("--case", default="BM_planted")
    parser.add_argument("--runs", type=int, default=20, help="0 only builds")
    parser.add_argument("--budget", default="20")
    parser.add_argument("--margin", default="2")
    parser.add_argument("--compare", metavar="COMPARE.PY")
    parser.add_argument("--load", action="store_true", help="under scripts/load.c")
    options = parser.parse_args()
    if options.part == "truth":
        options.source, options.define = "scripts/studies/changes.cc", "AFTER=1"
    WORK.mkdir(parents=True, exist_ok=True)
    old, new = build(options.source), build(options.source, options.define)
    if options.load:
        subprocess.run(["cc", "-O2", "-fopenmp", "scripts/load.c", "-o", WORK / "load"], check=True)
    load = subprocess.Popen([WORK / "load"]) if options.load else None
    try:
        if options.runs:
            (truth if options.part == "truth" else rates)(old, new, options)
    finally:
        if load:
            load.kill()


if __name__ == "__main__":
    main()
