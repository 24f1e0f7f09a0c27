#!/usr/bin/env python3
"""Holds the includes under src/ to the rooms that each may use, and finds circles among them.

usage: check-rooms.py [ROOT]        Prints each fault and exits 1 if there is one.
"""

import os
import re
import sys
from collections import deque
from pathlib import Path
from typing import Callable, Iterator, NamedTuple, Optional

# A room may also use what these rooms may use.
MAY_USE: dict[str, list[str]] = {
    "stats": [],
    "log": [],
    "system": ["log"],
    "source": ["system"],
    "side": ["source", "system"],
    "judge": ["log", "stats"],
    "measure": ["side", "judge"],
    "report": ["judge", "system"],
    "cli": ["measure", "report"],
    "worker": [],
    "watch": [],
}
PROTOCOLS = (Path("src/worker/protocol.h"), Path("src/worker/stopwatch_protocol.h"),
             Path("src/worker/sampler_protocol.h"))
SHARE_PROTOCOL = ("side", "measure")
# The headers of the C library, of Linux and of the compiler.
LIBC = re.compile(r"""(
    alloca | arm_neon | assert | cpuid | ctype | dirent | dlfcn | elf | errno | fcntl | fenv | float
    | execinfo | inttypes | limits | link | locale | malloc | math | poll | pthread | sched | search
    | setjmp | signal | std(align|arg|atomic|bool|def|int|io|lib|noreturn) | strings? | time
    | ucontext | unistd | \w+intrin | (asm|linux|sys)/\w+ )\.h""", re.VERBOSE)
DIRECTIVE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
SUFFIXES = (".c", ".h", ".cc", ".cu", ".cuh")


class Include(NamedTuple):
    file: Path
    line: int
    name: str
    target: Optional[Path]  # None for a header from outside the project

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: includes {self.name}"


# From a node to its neighbours, each with one include that leads there.
Graph = dict[Path, dict[Path, Include]]


def sources(folder: str) -> list[Path]:
    return sorted(path for path in Path(folder).rglob("*") if path.suffix in SUFFIXES)


def includes_of(file: Path) -> Iterator[Include]:
    folders = (file.parent, file.parts[0], "include", "src")
    for line, text in enumerate(file.read_text(errors="replace").splitlines(), 1):
        if found := DIRECTIVE.match(text):
            places = [os.path.normpath(f"{folder}/{found[1]}") for folder in folders]
            target = next((Path(place) for place in places if os.path.isfile(place)), None)
            yield Include(file, line, found[1], target)


def room_of(file: Path) -> Optional[str]:
    return file.parts[1] if file.parts[0] == "src" else None


def usable_by(room: str) -> set[str]:
    return {room}.union(*map(usable_by, MAY_USE[room]))


def trespass(include: Include) -> Optional[str]:
    """The rule that the include breaks, if it breaks one."""
    room, target = room_of(include.file), include.target
    if room is None:
        return "kernels/ may use nothing from src/" if target and room_of(target) else None
    if target is None:
        foreign = room == "worker" and not LIBC.fullmatch(include.name)
        return "worker/ may use only abba.h and libc" if foreign else None
    if room not in MAY_USE or target.parts[0] == "include" or room_of(target) in usable_by(room):
        return None
    if target in PROTOCOLS and room in SHARE_PROTOCOL:
        return None
    return f"{room}/ may not use {room_of(target) or target.parts[0]}/"


def graph_of(includes: list[Include], node_of: Callable[[Path], Path]) -> Graph:
    graph: Graph = {}
    for include in includes:
        if include.target and node_of(include.target) != node_of(include.file):
            graph.setdefault(node_of(include.file), {}).setdefault(node_of(include.target), include)
    return graph


def shortest_circle(graph: Graph, start: Path) -> list[Path]:
    """From `start` back to it, with both ends; empty if there is no way back."""
    paths, seen = deque([[start]]), set()
    while paths:
        path = paths.popleft()
        for node in graph.get(path[-1], {}):
            if node == start:
                return path + [node]
            if node not in seen:
                seen.add(node)
                paths.append(path + [node])
    return []


def circles(graph: Graph, kind: str) -> Iterator[str]:
    """Enough circles to show every node that lies on one."""
    shown: set[Path] = set()
    for start in sorted(graph):
        if start not in shown and (circle := shortest_circle(graph, start)):
            shown.update(circle)
            steps = "".join(f"\n  {graph[a][b]}" for a, b in zip(circle, circle[1:]))
            yield f"a circle of {kind}: {' -> '.join(map(str, circle))}{steps}"


def faults() -> Iterator[str]:
    files = sources("src")
    if not files:
        yield "src: there are no sources to check"
    for room in sorted({file.parts[1] for file in files} - MAY_USE.keys()):
        yield f"src/{room}: not a room; the rooms are {', '.join(MAY_USE)}"
    includes = [include for file in files + sources("kernels") for include in includes_of(file)]
    for include in includes:
        if rule := trespass(include):
            yield f"{include}: {rule}"
    includes = [include for include in includes if room_of(include.file)]
    yield from circles(graph_of(includes, lambda file: file.with_suffix("")), "files")
    yield from circles(graph_of(includes, lambda file: file.parent), "folders")


def main() -> int:
    os.chdir(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent)
    found = list(faults())
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
