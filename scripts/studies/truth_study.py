#!/usr/bin/env python3
"""Sets abba's ratios against those of each side alone in a plain program, for docs/rates.md.

Run it from the project's root, on an idle machine. The truths are kept in build/truth-study until
the pairs change or --fresh is given, so that a second run measures only abba.
"""
import argparse
import hashlib
import json
import math
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

SOURCES = Path(__file__).resolve().parent / "truth"
WORK = Path("build/truth-study")
FEWEST_ALTERNATIONS, MOST_ALTERNATIONS = 21, 121


class Pair(NamedTuple):
    operator: str
    n: int
    size: int
    change: str
    threads: int = 1

    @property
    def case(self) -> str:
        return f"{self.operator} n={self.n}" + (f" size={self.size}" if self.size else "")


PAIRS = [
    Pair("quicksort", 64, 0, "loses its branch"),
    Pair("quicksort", 500, 0, "loses its branch"),
    Pair("quicksort", 20000, 0, "loses its branch"),
    Pair("rank_sort", 16, 0, "counts ranks, not insertion"),
    Pair("radix_sort", 256, 0, "replaces a quicksort"),
    Pair("binary_search", 100, 1024, "loses its branch"),
    Pair("binary_search", 100, 65536, "loses its branch"),
    Pair("filter", 2000, 128, "loses a branch taken half the time"),
    Pair("filter", 2000, 4, "loses a rare branch"),
    Pair("parse_numbers", 1000, 0, "loses its branch"),
    Pair("varints", 200, 0, "loses its branch"),
    Pair("run_lengths", 2000, 0, "gains an inner loop"),
    Pair("memoized", 4000, 0, "remembers its last input"),
    Pair("crc", 500, 4, "table of 8 bits, not 4"),
    Pair("crc", 500, 8, "table of 16 bits, not 8"),
    Pair("hash_set", 200, 3072, "four times the slots"),
    Pair("hash_set", 200, 49152, "four times the slots"),
    Pair("automaton", 100, 10, "twice the table, fewer steps"),
    Pair("automaton", 100, 30, "twice the table, fewer steps"),
    Pair("automaton", 100, 200, "twice the table, fewer steps"),
    Pair("tabulated", 200, 12, "looked up, not computed"),
    Pair("tabulated", 200, 17, "looked up, not computed"),
    Pair("word_hash", 256, 0, "words, not bytes"),
    Pair("sum", 4096, 0, "four accumulators"),
    Pair("polynomial", 2048, 0, "vectors"),
    Pair("square", 4096, 64, "loops exchanged"),
    Pair("transpose", 1048576, 1024, "tiles"),
    Pair("sparse_product", 4096, 16, "16-bit indices"),
    Pair("skip_zeros", 2000, 0, "gains a branch"),
    Pair("unrolled", 4, 0, "unrolled 1,024 times"),
    Pair("kept_scratch", 50000, 0, "no malloc in the call"),
    Pair("mapped_scratch", 50000, 0, "mmap, not malloc"),
    Pair("thrifty_malloc", 50000, 0, "`mallopt` returns memory"),
    Pair("page_walk", 4194304, 0, "fewer changes of page"),
    Pair("fused_passes", 4000000, 0, "one pass, not two"),
    Pair("threaded", 16, 0, "two threads", 2),
    Pair("threaded", 20000, 0, "two threads", 2),
]


def output(*words: object) -> str:
    done = subprocess.run([str(word) for word in words], stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"{words[0]} failed with status {done.returncode}\n{done.stdout}")
    return done.stdout


def build() -> Path:
    """Gives a directory named by the sources, which holds both sides and the plain program."""
    digest = hashlib.sha1(b"".join(path.read_bytes() for path in sorted(SOURCES.iterdir())))
    folder = WORK / digest.hexdigest()[:12]
    if (folder / "alone").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    cc = ["cc", "-O2", "-falign-functions=64", "-falign-loops=64", "-Iinclude"]
    pairs = [str(path) for path in sorted(SOURCES.glob("*.c")) if path.stem != "alone"]
    for side, macro in (("old", "-DBEFORE"), ("new", "-DAFTER")):
        subprocess.run([*cc, macro, "-march=native", "-fopenmp", "-shared", "-fPIC",
                        "-fvisibility=hidden", *pairs, "-o", folder / f"{side}.so"], check=True)
    subprocess.run([*cc, SOURCES / "alone.c", "-ldl", "-o", folder / "alone"], check=True)
    return folder


def interval(ratios: list[float]) -> tuple[float, float]:
    """The order statistics that hold the median with about 95% confidence."""
    rank = int(len(ratios) / 2 - math.sqrt(len(ratios)))
    return sorted(ratios)[rank], sorted(ratios)[-1 - rank]


def is_known(ratios: list[float]) -> bool:
    if len(ratios) < FEWEST_ALTERNATIONS:
        return False
    low, high = interval(ratios)
    return high < 1.08 * low


def measure_truths(folder: Path) -> dict[str, list[float]]:
    """Pairs take turns, so that no truth comes from one moment of the machine."""
    ratios: dict[str, list[float]] = {pair.case: [] for pair in PAIRS}
    for turn in range(MOST_ALTERNATIONS):
        for pair in [pair for pair in PAIRS if not is_known(ratios[pair.case])]:
            ns = {side: float(output(folder / "alone", folder / f"{side}.so", pair.operator,
                                     pair.n, pair.size, pair.threads))
                  for side in ("old", "new")[::1 if turn % 2 else -1]}
            ratios[pair.case].append(ns["new"] / ns["old"])
    return ratios


def run_abba(abba: str, folder: Path) -> dict[str, Any]:
    results = {}
    for threads in sorted({pair.threads for pair in PAIRS}):
        cases = [pair.case for pair in PAIRS if pair.threads == threads]
        (folder / "suite").write_text("".join(f"{case}\n" for case in cases))
        report = output(abba, "perf", folder / "suite", "--before", folder / "old.so", "--after",
                        folder / "new.so", "--threads", threads, "--format", "json")
        results.update({row["name"].replace("/", " "): row
                        for row in json.loads(report)["results"]})
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--abba", default="build/abba", help="the tool to study")
    parser.add_argument("--fresh", action="store_true", help="measure the truths again")
    parser.add_argument("--build", action="store_true", help="only build the pairs")
    options = parser.parse_args()
    folder = build()
    if options.build:
        return 0
    kept = folder / "truths.json"
    truths = json.loads(kept.read_text()) if kept.exists() and not options.fresh else {}
    if any(pair.case not in truths for pair in PAIRS):
        truths = measure_truths(folder)
        kept.write_text(json.dumps(truths))
    results = run_abba(options.abba, folder)

    print("| case | change | alone | abba | verdict | timed |\n|---|---|--:|--:|---|---|")
    close = wrong = 0
    for pair in PAIRS:
        ratios, row = truths[pair.case], results[pair.case]
        truth, (low, high) = statistics.median(ratios), interval(ratios)
        is_close = abs(row["ratio"] / truth - 1) <= 0.1
        is_wrong = row["verdict"] == ("slower" if high < 1 else "faster" if low > 1 else "")
        close, wrong = close + is_close, wrong + is_wrong
        manner = ["fresh"] * ("fresh" in row.get("inputs", "")) + ["alone"] * row.get("alone", 0)
        mark = " ✗" if is_wrong else "" if is_close else " †"
        print(f"| `{pair.case}` | {pair.change} | {truth:.2f} [{low:.2f}, {high:.2f}] "
              f"| {row['ratio']:.2f}{mark} | {row['verdict']} | {', '.join(manner)} |")
    print(f"\n{wrong} wrong signs (✗); {close} of {len(PAIRS)} within 10% of the truth (others †)")
    return 1 if wrong or close < 0.95 * len(PAIRS) else 0


if __name__ == "__main__":
    sys.exit(main())
