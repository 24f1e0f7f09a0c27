"""Answers abba's requests. Every round pays for what is imported here, so that is little."""

from __future__ import annotations

import gc
import os
import sys

from abba_imports import Importer, WrongCopy
from abba_suite import Benchmark, Suite
from abba_timing import Trial, generator, scatter_heap, thread_count
from abba_values import compare_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable

CHANNEL = 3


def say(*words: object) -> None:
    line = "\t".join(" ".join(str(word).split())[:1000] for word in words) + "\n"
    data = line.replace("\0", " ").encode("utf-8", "backslashreplace")
    while data:
        data = data[os.write(CHANNEL, data):]


def hear() -> list[str]:
    data = b""
    while not data.endswith(b"\n"):
        more = os.read(CHANNEL, 4096)
        if not more:
            os._exit(0)
        data += more
    return data[:-1].decode("utf-8", "surrogateescape").split("\t")


def described(fault: BaseException) -> str:
    """With the last line that is neither the driver's nor the import system's."""
    place, frames = "", fault.__traceback__
    while frames:
        path = frames.tb_frame.f_code.co_filename
        if not path.startswith(("<", os.path.dirname(__file__))):
            place = f" ({os.path.basename(path)}:{frames.tb_lineno})"
        frames = frames.tb_next
    return f"{type(fault).__name__}: {fault}".rstrip(": ") + place


def answer(work: Callable[[], object]) -> None:
    try:
        work()
    except WrongCopy as fault:
        say("refused", fault)
    except BaseException as fault:
        say("skipped" if Trial.is_skip(fault) else "failed", described(fault))


def can_fork() -> bool:
    """A copy would lack the threads that an import started, unless their library ends them at a
    fork, as OpenBLAS does."""
    if thread_count() > 1:
        os.waitpid(os.fork() or os._exit(0), 0)
    return thread_count() == 1


class Server:
    def __init__(self, suite: Suite, place: str) -> None:
        self.suite, self.place = suite, place
        self.loaded: dict[str, dict[str, Benchmark]] = {}
        self.child = 0

    def list(self) -> None:
        left_out = []
        for module in self.suite.modules():
            try:
                found = self.suite.benchmarks(module)
            except WrongCopy:
                raise
            except BaseException as fault:
                say("broken", self.suite.short_name(module), module, described(fault))
                continue
            for name, benchmark in found.items():
                if benchmark.is_timed:
                    say("case", name, module, benchmark.timeout())
                else:
                    left_out.append(name)
        if left_out:
            say("warning", "left-out", "abba times only asv's time_ benchmarks, so it left out "
                f"{len(left_out)} of other kinds, such as {left_out[0]}")
        for key, value in self.suite.settings().items():
            say("setting", key, value)
        self.check_imports()
        say("ok", sys.executable)

    def check_imports(self) -> None:
        for doubt in self.suite.importer.check():
            say("warning", "imports", doubt)

    def load(self, module: str) -> None:
        if module not in self.loaded:
            self.loaded[module] = self.suite.benchmarks(module)
            getattr(gc, "freeze", gc.collect)()
        say("ok")

    def compare(self, module: str, name: str, *files: str) -> None:
        say("ok", *compare_files(files, self.loaded[module][name].tolerance()))

    def begin(self, module: str, name: str) -> None:
        if name not in self.loaded[module]:
            raise LookupError("its name or its parameters change from one process to the next")
        # It stayed a zombie until now, so that abba could not signal a stranger by its number.
        if self.child:
            os.waitpid(self.child, 0)
        # The random module seeds itself anew in a copy, which would undo the suite's own seed.
        generator = getattr(sys.modules.get("random"), "_inst", None)
        state = generator and generator.getstate()
        forks = can_fork()
        self.child = os.fork() if forks else 0
        if self.child:
            ending = os.waitid(os.P_PID, self.child, os.WEXITED | os.WNOWAIT)
            assert ending
            say("ended", int(ending.si_code != os.CLD_EXITED), ending.si_status)
            return
        if generator:
            generator.setstate(state)
        answer(lambda: self.serve(self.loaded[module][name], forks))
        os._exit(0)

    def serve(self, benchmark: Benchmark, forked: bool) -> None:
        trial = Trial(benchmark, self.place)
        say("ok", os.getpid(), int(forked))
        while True:
            request, *words = hear()
            if request == "turn":
                say("ok", *trial.turn(*map(int, words)))
            elif request == "cache":
                trial.make_cache()
                say("ok")
            elif request == "probe":
                found = trial.probe(os.path.join(self.place, words[0]))
                self.check_imports()
                say("ok", *found)
            elif request == "value":
                trial.start(fresh=False)
                trial.save_value(os.path.join(self.place, words[0]))
                say("ok")
            elif request == "start":
                trial.start(fresh=words[0] == "1")
                say("ok")
            else:
                for unit, number in trial.finish().items():
                    say("value", unit, number)
                say("ok")
                return


def main(path: str, place: str, project: str, seed: str) -> None:
    """`place` is the side's scratch directory. `project` is the user's working tree where this
    directory is abba's copy of some revision of it, and otherwise empty."""
    os.set_inheritable(CHANNEL, False)
    os.close(CHANNEL + 1)
    generator.seed(int(seed))
    scatter_heap()
    suite = Suite(Importer(os.path.abspath(path), project, place))
    os.chdir(suite.working_directory(place))
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(nowhere, stream)
    del sys.argv[1:]
    server = Server(suite, place)
    while True:
        request, *words = hear()
        answer(lambda: getattr(server, request)(*words))
