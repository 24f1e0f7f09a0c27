"""The Python runner, through the commands. No test depends on a speed: where a verdict matters, the
benchmark brings a clock of its own. Needs NumPy."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
from pathlib import Path
from typing import Any

ABBA = os.environ["ABBA"]
CLOCK = "now = [0.0]\ndef timer(): return now[0]\n"


class Project(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.outside = Path(scratch.name)
        self.top = self.outside / "project"
        self.top.mkdir()
        self.environment = {
            **os.environ, "PYTHON": sys.executable, "XDG_CACHE_HOME": f"{scratch.name}/cache",
            "TMPDIR": scratch.name, "NOTES": f"{scratch.name}/notes"}

    def write(self, path: str, text: str) -> None:
        (self.top / path).parent.mkdir(parents=True, exist_ok=True)
        (self.top / path).write_text(textwrap.dedent(text))

    def abba(self, line: str, *statuses: int) -> str:
        done = subprocess.run([ABBA, *line.split()], cwd=self.top, env=self.environment,
                              capture_output=True, text=True)
        self.assertIn(done.returncode, statuses, done.stdout + done.stderr)
        return done.stderr if done.returncode == 2 else done.stdout

    def perf(self, line: str, *statuses: int) -> dict[str, Any]:
        self.report = json.loads(self.abba(f"perf --format json {line}", *statuses))
        return {row["name"]: row for row in self.report["results"]}

    def warned(self, kind: str) -> dict[str, str]:
        return {one["benchmark"]: one["message"] for one in self.report["warnings"]
                if one["kind"] == kind}

    def notes(self) -> list[str]:
        path = self.outside / "notes"
        return path.read_text().split() if path.exists() else []

    def git(self, *words: str) -> str:
        return subprocess.check_output(
            ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words],
            cwd=self.top, text=True).strip()

    def commit(self) -> str:
        self.git("add", "-A")
        self.git("commit", "-qm", "change")
        return self.git("rev-parse", "HEAD")


class Files(Project):
    def test_two_files_give_the_ratio_and_leave_nothing(self) -> None:
        self.write("helper.py", "")
        self.write("data.txt", "1")
        for name, cost in (("old", 2), ("new", 3)):
            self.write(f"{name}.py", CLOCK + f"import helper\nopen('data.txt')\nopen('made', 'w')\n"
                       f"def time_a(): now[0] += {cost}\ndef time_{name}(): pass\n")
        rows = self.perf("--before old.py --after new.py --rounds 5", 1)
        self.assertEqual({name: row["verdict"] for name, row in rows.items()},
                         {"time_a": "slower", "time_old": "removed", "time_new": "added"})
        self.assertAlmostEqual(rows["time_a"]["ratio"], 1.5, 4)
        self.assertEqual(sorted(os.listdir(self.top)),
                         ["data.txt", "helper.py", "new.py", "old.py"])
        self.assertEqual(list(self.outside.glob("abba-python-*")), [])
        self.abba("run --side old.py --rounds 2 -o old.log", 0)
        self.assertRegex(self.abba("show old.log", 0), r"time_a +2 +2\.000 s")
        for shard in (1, 2):
            self.abba(f"perf --before old.py --after new.py --rounds 1 --seed 1 --shard {shard}/2 "
                      f"--rename old=new --out {shard}", 0)
        self.assertRegex(self.abba("merge 1/samples.log 2/samples.log", 0), "time_a(.|\n)*time_new")

    def test_each_round_has_a_new_hash_seed_that_the_sides_share(self) -> None:
        self.write("b.py", """
            import os
            def time_a(): pass
            def teardown(): print(hash("a"), file=open(os.environ["NOTES"], "a"))""")
        self.environment.pop("PYTHONHASHSEED", None)
        self.write("python", f'#!/bin/sh\nexec {sys.executable} "$@"\n')
        (self.top / "python").chmod(0o755)
        self.perf("--after b.py --after-var PYTHON=./python --rounds 3", 0, 1)
        self.assertEqual(self.notes()[::2], self.notes()[1::2])
        self.assertEqual(len(set(self.notes())), 3)
        self.assertIn("cannot start Python", self.abba("perf --after b.py --after-var PYTHON=x", 2))
        self.assertIn("status 1", self.abba("perf --after b.py --after-var PYTHON=false", 2))

    def test_a_ratio_that_moves_with_the_turn_is_measured_in_long_turns(self) -> None:
        # The after side is slow for its first 16 calls after the other side has run.
        self.write("b.py", CLOCK + textwrap.dedent("""
            import mmap, os, time
            file = open(os.environ["NOTES"], "r+b")
            last, me, run = mmap.mmap(file.fileno(), 1), int(os.environ["SIDE"]), [0]
            def time_a():
                run[0], last[0] = run[0] + 1 if last[0] == me else 0, me
                now[0] += 2 if me and run[0] < 16 else 1
                end = time.thread_time() + 2e-4
                while time.thread_time() < end: pass"""))
        (self.outside / "notes").write_text("x")
        rows = self.perf("--after b.py --before-var SIDE=0 --after-var SIDE=1 --rounds 5", 0, 1)
        self.assertIn("time_a", self.warned("turns"))
        self.assertAlmostEqual(rows["time_a"]["ratio"], 1, 3)

    def test_faults_end_one_case(self) -> None:
        self.write("b.py", """
            import os, time
            def time_raises(): raise NotImplementedError("no")
            def time_crashes(): os.kill(os.getpid(), 9)
            def time_exits(): os._exit(7)
            def time_hangs(): time.sleep(100)
            time_hangs.timeout = 0.3
            async def time_async(): pass
            def time_prints(): print("ok\\t1")""")
        rows = self.perf("--before b.py --after b.py --rounds 1", 3)
        for name, words in (("raises", "NotImplementedError: no (b.py:3)"), ("crashes", "Killed"),
                            ("exits", "status 7"), ("hangs", "timed out"), ("async", "its body")):
            self.assertEqual(rows[f"time_{name}"]["verdict"], "failed")
            self.assertIn(words, rows[f"time_{name}"]["reason"])
        self.assertEqual(rows["time_prints"]["after"]["samples"], 1)
        self.write("bad.py", "def time_a(:")
        self.assertIn("SyntaxError", self.abba("perf --before b.py --after bad.py", 2))
        self.write("bad.py", "")
        self.assertIn("has no benchmarks", self.abba("perf --before b.py --after bad.py", 2))

    def test_no_process_outlives_abba_though_one_is_stopped(self) -> None:
        self.write("b.py", """
            import os, threading, time
            threading.Thread(target=time.sleep, args=[100], daemon=True).start()
            def time_a(): print(os.getpid(), file=open(os.environ["NOTES"], "a")); time.sleep(.05)
            """)

        def state(number: str) -> str:
            try:
                return Path(f"/proc/{number}/stat").read_text().rpartition(")")[2].split()[0]
            except OSError:
                return "Z"

        def wait_for(wanted: Any) -> None:
            end = time.monotonic() + 60
            while not wanted({state(number) for number in set(self.notes())}):
                self.assertLess(time.monotonic(), end)
                time.sleep(0.01)

        for ending in (signal.SIGINT, signal.SIGKILL):
            with subprocess.Popen([ABBA, *"perf --before b.py --after b.py".split()], cwd=self.top,
                                  env=self.environment, stdout=subprocess.DEVNULL) as abba:
                wait_for(lambda states: "T" in states)
                abba.send_signal(ending)
            wait_for(lambda states: states == {"Z"})


class Values(Project):
    AGREE = [("0.1 + 0.2", "0.3"), ("[1, 2.0]", "numpy.array([1, 2 + 1e-9])"),
             ("numpy.ones(3, 'f4')", "numpy.ones(3, 'f4') * 1.00001"),
             ("{'a': (float('nan'), {1, 2})}", "{'a': [float('nan'), {2, 1}]}"),
             ("numpy.array([1, 1e-9, 1])", "numpy.array([1, -1e-9, 1])"),
             ("Box(x=1, _y=1)", "Box(x=1, _y=2)")]
    DIFFER = [("10**20", "10**20 + 1", "is 100000000000000000001"), ("1", "None", "is None"),
              ("numpy.eye(2)", "numpy.diag([1, 1.001])", "result[1, 1] is 1.001"),
              ("numpy.ones(4)", "numpy.ones((2, 2))", "shape (2, 2)"),
              ("[1e30, 1., 2.]", "[1e30, 1., 3.]", "result[2] is 3.0"),
              ("float('inf')", "1e308", "1e+308"), ("{'a': 1}", "{'b': 1}", "lost 'a'"),
              ("Box(x=[1j])", "Box(x=[2j])", "result.x[0][1]"), ("0.5", "random()", "was 0.5"),
              ("(random(), 1)", "(random(), 2)", "result[1] is 2")]
    UNCHECKED = [("random()", "random()"), ("object()", "object()")]

    def test_values(self) -> None:
        sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts/python"))
        import abba_values
        import numpy
        import random
        import types
        scope = {"numpy": numpy, "random": random.random, "Box": types.SimpleNamespace}

        def compare(old: str, new: str) -> tuple[str, str]:
            paths = [f"{self.top}/{index}" for index in range(10)]
            for path, text in zip(paths, [old, new] * 5):
                abba_values.save(eval(text, scope), path)
            return abba_values.compare_files(paths, None)

        for pair in self.AGREE:
            self.assertEqual(compare(*pair), ("agree", ""), pair)
        for old, new, words in self.DIFFER:
            self.assertEqual(compare(old, new)[0], "differ", old)
            self.assertIn(words, compare(old, new)[1])
        for pair in self.UNCHECKED:
            self.assertEqual(compare(*pair)[0], "unchecked", pair)

    def test_a_difference_fails_the_case(self) -> None:
        self.write("b.py", """
            import os, random
            X = float(os.environ.get("X", 1))
            def time_wrong(): return X
            def time_loose(): return X
            time_loose.abba_tolerance = 0.1
            def time_random(): return random.random()""")
        rows = self.perf("--after b.py --after-var X=1.01 --rounds 1", 3)
        self.assertEqual([name for name in rows if rows[name]["verdict"] == "failed"],
                         ["time_wrong"])
        self.assertIn("is 1.01, where before it was 1.0", rows["time_wrong"]["reason"])
        self.assertEqual(list(self.warned("unchecked")), ["time_random"])
        self.perf("--after b.py --after-var X=2 --after-var ABBA_TOLERANCE=inf --rounds 1 "
                  "--filter time_wrong", 0)


class Asv(Project):
    def test_a_suite_runs_by_asvs_rules(self) -> None:
        self.write("benchmarks/__init__.py", "")
        self.write("benchmarks/common.py", "class Base:\n    params = [[1, -2], ['a b']]")
        self.write("benchmarks/broken.py", "import nothing_of_the_kind")
        self.write("benchmarks/deep/__init__.py", "")
        self.write("benchmarks/deep/cases.py", """
            import os, random
            from ..common import Base
            random.seed(1)
            order = []
            def setup(*arguments): order[:] = ["module"]
            class Cached(Base):
                param_names = ["n"]
                def setup_cache(self):
                    print("cache", file=open(os.environ["NOTES"], "a"))
                    open("kept", "w")
                    return 7
                def setUp(self, cache, n, text):
                    if n < 0: raise NotImplementedError("negative")
                    order.append("class")
                def time_a(self, cache, n, text):
                    assert (cache, n, text, order) == (7, 1, "a b", ["module", "class"])
                    open("kept")
                    return random.random()
            class Changing:
                def setup(self): self.items = [1]
                def TimePop(self): self.items.pop()
            class Hidden:
                def setup(self): os.environ["ONCE"] = "1"
                def time_a(self): del os.environ["ONCE"]
            def time_off(): pass
            time_off.skip_benchmark = True
            def time_some(n): assert n == 1
            time_some.params, time_some.skip_params = [1, 2], [(2,)]
            time_some.benchmark_name = "time_renamed"
            def track_a(): pass
            def timeraw_a(): pass
            def timeout_helper(): pass""")
        side = "benchmarks/__init__.py"
        rows = self.perf(f"--before {side} --after {side} --rounds 1", 3)
        self.assertEqual({name: row["verdict"] for name, row in rows.items()}, {
            "broken": "failed", "deep.cases.Cached.time_a/n=1/param2=a b": "inconclusive",
            "deep.cases.Cached.time_a/n=-2/param2=a b": "skipped",
            "deep.cases.Changing.TimePop": "inconclusive",
            "deep.cases.Hidden.time_a": "inconclusive",
            "time_renamed/param1=1": "inconclusive", "time_renamed/param1=2": "skipped"})
        self.assertEqual(self.notes(), ["cache"] * 2)
        self.assertIn("left out 2 ", self.warned("left-out")[None])
        self.assertEqual(self.warned("unchecked"), {})
        self.assertEqual(list(self.top.rglob("__pycache__")), [])

    def test_state_out_of_sight_is_found_by_its_cost(self) -> None:
        # A setup's first call gets slower, and its later ones faster.
        self.write("b.py", """
            import functools, os
            NEW = "NEW" in os.environ
            def timer(): return timer.now
            timer.now = 0.0
            @functools.lru_cache(None)
            def cached(): timer.now += 4e-4
            class Cached:
                def setup(self): cached.cache_clear()
                def time_a(self):
                    timer.now += 8e-4 if NEW else 1e-3
                    if NEW: cached()
            class OnTheClass:
                def setup(self): OnTheClass.first = True
                def time_a(self):
                    timer.now += (1.2e-3 if self.first else 9e-4) if NEW else 1e-3
                    OnTheClass.first = False
            class Steady:
                def setup(self): pass
                def time_a(self): timer.now += 1.2e-3 if NEW else 1e-3""")
        rows = self.perf("--after b.py --after-var NEW=1 --rounds 1", 0, 1)
        self.assertEqual([round(row["ratio"], 3) for row in rows.values()], [1.2] * 3)
        self.assertIn("2 of 3 cases", self.warned("setup")[None])

    def test_a_project_is_told_what_to_write(self) -> None:
        self.write("bench/asv.conf.json", '{\n// "benchmark_dir": "no",\n"benchmark_dir": "all"}')
        self.assertIn("python = bench/all\n", self.abba("perf --before main", 2))


class Repository(Project):
    def test_revisions_have_their_own_package(self) -> None:
        self.git("init", "-q")
        commits = []
        for index, cost in enumerate((2, 2, 3, 3)):
            self.write("src/thing/__init__.py", f"COST = {cost}  # {index}")
            commits.append(self.commit())
        self.write("abba.conf", "python = benchmarks\noverlay = benchmarks\n")
        self.write("benchmarks/b.py", CLOCK + "import thing\ndef time_a(): now[0] += thing.COST")
        self.commit()
        # An editable installation, of the kind that comes before sys.path.
        self.write("../site/sitecustomize.py", f"""
            import sys, importlib.machinery as m
            class Editable:
                def find_spec(name, path, target=None):
                    if name in ("thing", "generated"):
                        return m.PathFinder.find_spec(name, ["{self.top}/src"])
            sys.meta_path.insert(0, Editable)""")
        self.environment["PYTHONPATH"] = f"{self.outside}/site"
        rows = self.perf(f"--before {commits[0]} --rounds 5", 1)
        self.assertAlmostEqual(rows["b.time_a"]["ratio"], 1.5, 4)
        self.assertIn("b.time_a", self.abba("list", 0))
        self.assertIn(commits[2][:7], self.abba(f"bisect {commits[0]} HEAD --rounds 5", 0, 1))
        self.assertIn("+50.0%", self.abba(f"history {commits[0]}..{commits[3]} --rounds 5", 0, 1))
        self.abba("run --baseline --rounds 1", 0)
        self.write("src/thing/__init__.py", "COST = 6")
        self.assertAlmostEqual(self.perf("--rounds 1", 0, 1)["b.time_a"]["ratio"], 2, 4)

        self.write(".gitignore", "generated.py")
        self.write("src/generated.py", "")
        self.write("src/thing/__init__.py", "import generated\nCOST = 3")
        self.assertIn("not from the side's own copy", self.abba("perf --before HEAD", 2))
        self.write("abba.conf", "python = benchmarks\n"
                   "build = mkdir -p build/lib && touch build/lib/generated.py")
        self.perf("--before HEAD --rounds 1", 0)


if __name__ == "__main__":
    unittest.main()
