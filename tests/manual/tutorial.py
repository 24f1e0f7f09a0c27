"""Runs the tutorial's commands as written, in an empty folder, and holds it to their output.

An `sh` block is a script. In a `console` block, `$ ` starts a command, the lines below it are its
output, and `...` stands for any lines. A command must succeed, unless `echo $?` follows it.

The section "Install" is not run: tests/install covers it, and $ABBA stands in for its result.
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

NUMBER = re.compile(r"(?<![\w=])\d+(\.\d+)?(e-\d+)?")
TIMED_ROW = re.compile(r"\S+ +[\d.]+ \S*s +[\d.]+ \S*s .* (faster|slower|same|inconclusive)\b")
TALLY = re.compile(r"\d+ (faster|slower|same|inconclusive)\b")
SHOW_STATUS = "echo $?"


@dataclass
class Step:
    command: str
    shown: list = field(default_factory=list)


def read_steps(page):
    text, installs = re.subn(r"^## Install\n.*?(?=^## )", "", page, flags=re.M | re.S)
    if installs != 1:
        sys.exit("tutorial: expected one section called Install")
    steps = []
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```$", text, flags=re.M | re.S):
        if kind == "sh":
            steps.append(Step(block))
        elif kind == "console" and block.startswith("$ "):
            for line in block.splitlines():
                if line.startswith("$ "):
                    steps.append(Step(line[2:]))
                else:
                    steps[-1].shown.append(line)
        else:
            sys.exit(f"tutorial: cannot run this block:\n{block}")
    return steps


def without_measurements(line):
    """What remains of a line of abba's on any machine, with any seed."""
    if TIMED_ROW.match(line):
        return "a timed case"  # rows are in the order of their changes, which varies
    if TALLY.match(line):
        return "a tally of timed cases"
    # The column of notes appears only where a row needs one.
    return " ".join(NUMBER.sub("0", line).split()).removesuffix(" note")


def timed_cases(lines):
    return {line.split()[0] for line in lines if TIMED_ROW.match(line)}


def agrees(step, output):
    plain = without_measurements if step.command.startswith("abba ") else str
    pattern = "".join(
        r"(.*\n)*" if line == "..." else re.escape(plain(line)) + "\n" for line in step.shown
    )
    lines = output.splitlines()
    same_cases = timed_cases(step.shown) == timed_cases(lines)
    return same_cases and re.fullmatch(pattern, "".join(plain(line) + "\n" for line in lines))


def run_steps(steps, folder, environment):
    status = 0
    for step, following in zip(steps, steps[1:] + [Step("")]):
        # Each step has its own shell, so this hands on the last one's status.
        prelude = f"(exit {status})" if step.command == SHOW_STATUS else "set -e"
        run = subprocess.run(
            ["bash", "-c", f"{prelude}\n{step.command}"],
            cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=120,
        )
        status = run.returncode
        # Whether a timed case is slower depends on the machine and the compiler.
        allowed = (0, 1) if any(map(TIMED_ROW.match, step.shown)) else (0,)
        ended_well = status in allowed or following.command == SHOW_STATUS
        if not ended_well or not agrees(step, run.stdout):
            shown = "\n".join(step.shown)
            sys.exit(
                f"tutorial: $ {step.command}\n-- exited {status}, and printed:\n"
                f"{run.stdout}{run.stderr}-- but the page shows:\n{shown}"
            )


def main():
    steps = read_steps(Path(sys.argv[1]).read_text(encoding="utf-8"))
    if not any(step.command.startswith("abba perf") for step in steps):
        sys.exit("tutorial: found no `abba perf` to run")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "try-abba")
        folder.mkdir()
        of_make = ("CC", "CFLAGS", "MAKEFLAGS", "MAKELEVEL", "MFLAGS")
        environment = {key: value for key, value in os.environ.items() if key not in of_make}
        environment["PATH"] = f"{Path(os.environ['ABBA']).parent}:{os.environ['PATH']}"
        environment["XDG_CACHE_HOME"] = f"{scratch}/cache"
        run_steps(steps, folder, environment)
    print(f"tutorial: {len(steps)} steps passed")


if __name__ == "__main__":
    main()
