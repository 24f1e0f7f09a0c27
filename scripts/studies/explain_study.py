#!/usr/bin/env python3
"""Plants 20 causes of a slowdown, and asks `abba explain` for each, for docs/rates.md.

Run it from the project's root. It needs gcc, and libbenchmark-dev for programs.
"""
import argparse
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

SOURCES = Path(__file__).resolve().parent / "causes"
WORK = Path("build/explain-study")
MOST_SECONDS = 5

# In the order of causes/stages.c. A function that is no longer inlined shares the guilt with its
# caller, which now pays for the calls.
CAUSES = [
    ("more iterations", "hash_keys"),
    ("lost vectorisation", "scale_signal"),
    ("lost inlining", "blend blend_keys"),
    ("columns for rows", "sum_grid"),
    ("an allocation in the loop", "pack_records"),
    ("false sharing", "count_events"),
    ("a division by a variable", "bucket_keys"),
    ("an unpredictable branch", "filter_keys"),
    ("powf for a product", "damp_signal"),
    ("strlen in the loop's condition", "count_spaces"),
    ("a linear search", "find_keys"),
    ("a shuffled list", "walk_list"),
    ("fresh pages in each call", "fill_scratch"),
    ("a system call in the loop", "stamp_rows"),
    ("an atomic addition", "tally_bytes"),
    ("variables on the stack", "stir_keys"),
    ("one accumulator for eight", "dot_product"),
    ("a needless copy", "read_fields"),
    ("snprintf", "label_rows"),
    ("a needless square root", "nearest_point"),
]

# How each kind of side is linked, and named to abba.
KINDS = {
    "module": (["module.c", "-shared"], [str(WORK / "suite"), "--before", "{0}", "--after", "{1}"]),
    "program": (["program.cc", "-lbenchmark", "-lstdc++"],
                ["--before-exec", "{0}", "--after-exec", "{1}"]),
    "command": (["command.c"], ["{0}", "{1}"]),
}


def build(kind: str, subject: int, cause: int, label: str) -> Path:
    """Unchanged code is copied, so that the sides are different files."""
    path = WORK / f"{kind}-{subject}-{cause}-{label}"
    if path.exists() and path.stat().st_mtime > max(s.stat().st_mtime for s in SOURCES.iterdir()):
        return path
    if label == "new" and not cause:
        return Path(shutil.copy(build(kind, subject, 0, "old"), path))
    driver, *flags = KINDS[kind][0]
    subprocess.run(["gcc", "-O2", "-g", "-fopenmp", "-fPIC", "-fvisibility=hidden", "-Iinclude",
                    "-falign-functions=64", f"-DSUBJECT={subject}", f"-DCAUSE={cause}",
                    SOURCES / "stages.c", SOURCES / driver, *flags, "-lm", "-o", path], check=True)
    return path


def explain(abba: str, kind: str, sides: list[Path]) -> tuple[dict[str, Any], float]:
    start = time.monotonic()
    report = subprocess.run([abba, "explain", *(word.format(*sides) for word in KINDS[kind][1]),
                             "--format", "json"], stdout=subprocess.PIPE, check=True).stdout
    return json.loads(report)["results"][0], time.monotonic() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--abba", default="build/abba", help="the tool to study")
    parser.add_argument("--unchanged", action="store_true", help="plant nothing")
    parser.add_argument("--build", action="store_true", help="only build the sides")
    options = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    (WORK / "suite").write_text("stages\n")
    pairs = [[build(options.kind, number, 0, "old"),
              build(options.kind, number, 0 if options.unchanged else number, "new")]
             for number in range(1, len(CAUSES) + 1)]
    if options.build:
        return 0

    print("| cause | ratio | named | findings | seconds |\n|---|--:|---|---|--:|")
    right, innocent, longest = 0, 0, 0.0
    for (cause, guilty), sides in zip(CAUSES, pairs):
        result, seconds = explain(options.abba, options.kind, sides)
        functions = result["functions"]
        named = [function["name"] for function in functions if function["moved"]]
        is_right = not functions if options.unchanged else \
            bool(named) and functions[0]["name"] == named[0] and named[0] in guilty.split()
        right, longest = right + is_right, max(longest, seconds)
        innocent += any(options.unchanged or name not in guilty.split() for name in named)
        findings = [each["kind"] for loop in result["loops"][:1] for each in loop["findings"]]
        print(f"| {'none' if options.unchanged else cause} | {result['ratio']:.2f} "
              f"| {', '.join(named)}{'' if is_right else ' ✗'} | {', '.join(findings)} "
              f"| {seconds:.1f} |", flush=True)
    print(f"\n{right} of {len(CAUSES)} right; {innocent} named an unchanged function at all; "
          f"the longest took {longest:.1f} s")
    return 0 if right >= len(CAUSES) - (not options.unchanged) and longest <= MOST_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
