"""Explains a real Google Benchmark program, and opens the page in headless Chromium."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from chromium import Chromium


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        folder = Path(scratch.name)
        # The planted case does a hundred times the work.
        for name, plant in ("old", 0), ("new", 9900):
            subprocess.run([*os.environ["CXX"].split(), "-O2", "-g", f"-DPLANT={plant}",
                            "tests/exec/bench.cc", "-lbenchmark", "-pthread", "-o", folder / name],
                           check=True)
        report = subprocess.run(
            [os.environ["ABBA"], "explain", "--before-exec", "./old", "--after-exec", "./new",
             "--filter", "BM_planted", "--format", "json", "--out", "out"],
            cwd=folder, stdout=subprocess.PIPE, check=True).stdout
        [cls.result] = json.loads(report)["results"]
        cls.path = folder / "out" / "explain.html"
        cls.browser = Chromium()
        cls.addClassCleanup(cls.browser.close)
        cls.browser.open(cls.path)

    def test_only_the_timed_loop_is_sampled(self) -> None:
        first = self.result["functions"][0]
        self.assertIn(first["name"], ("BM_planted", "stir"))
        self.assertGreater(first["after_ns"], 10 * first["before_ns"])
        self.assertEqual(self.result["counts"]["allocations"]["after"], 0)

    def test_the_page_needs_nothing_else(self) -> None:
        requests = [event["request"]["url"]
                    for event in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if url != "data:,"], [self.path.as_uri()])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])

    def test_both_flames_are_drawn_on_one_scale(self) -> None:
        before, after = self.browser.each(
            ".flame svg", "Math.max(...[...e.querySelectorAll('rect')]"
            ".map(r => r.getBoundingClientRect().width))")
        self.assertGreater(after, 900)
        self.assertAlmostEqual(before / after, self.result["before_ns"] / self.result["after_ns"],
                               delta=0.01)


if __name__ == "__main__":
    unittest.main()
