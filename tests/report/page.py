"""report.html in headless Chromium."""
import json
import re
import subprocess
import unittest

from chromium import Chromium
from samples import AWKWARD, Log, ReportTest, awkward_log

ROWS = "#cases tbody tr"
RANKED = ["pad/n=1", "sum/n=10", "Sum/n=9", "copy/n=100", "copy/n=20", "huge/n=1"]


def mixed_log():
    log = Log()
    log.setting("threads", "2", "2")
    log.setting("flags", "-O2", "-O3")
    log.setting("vary", "flags", "flags")
    log.case("copy/n=20", 1, ns=900)
    log.case("copy/n=100", 0.5, ns=2e6, rounds=10)
    log.case("Sum/n=9", 1.1, ns=30)
    log.case("sum/n=10", 3, ns=4000)
    log.ended("failed", "pad/n=1", "out[3] is 1, not 0")
    log.ended("skipped", "huge/n=1", "needs 80 GB")
    return log


class Page(ReportTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Chromium()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        """Whatever a test did, the page stayed alone, and nothing went wrong in it."""
        requests = [event["request"]["url"]
                    for event in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.startswith("data:")],
                         [self.path.as_uri()])
        for event in "Log.entryAdded", "Runtime.exceptionThrown":
            self.assertEqual(self.browser.seen(event), [])

    def show(self, page, **how):
        self.path = self.folder / "alone" / "report.html"
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_bytes(page)
        self.browser.open(self.path, **how)

    def open(self, log, **how):
        self.show(self.report(log, "html"), **how)

    def texts(self, selector):
        return self.browser.each(selector, "e.innerText")

    def names(self):
        return self.texts(f"{ROWS} th code")

    def sort_by(self, heading):
        column = self.texts("#cases thead th").index(heading) + 1
        self.browser.click(f"#cases thead th:nth-child({column}) button")
        return self.names()

    def marks(self, row, kind):
        """Where that row's dots of one kind lie, from the left."""
        [path] = self.browser.each(f"{ROWS}:nth-child({row}) .marks.{kind}", "e.getAttribute('d')")
        return [float(x) for x in re.findall(r"M(\S+)", path)]

    def test_the_verdict_comes_first(self):
        log = Log()
        log.case("same")
        log.case("blur/n=8", 1.25)
        self.open(log)
        self.assertEqual(self.texts("body")[0].split("\n")[0], "blur/n=8 takes 25.0% more time")
        self.assertRegex(self.texts("header")[0], r"The gate fails: exit 1\. 1 slower, 1 same")

    def test_columns_sort_by_value_with_empty_cells_last(self):
        self.open(mixed_log())
        self.assertEqual(self.names(), RANKED)
        by_time = ["Sum/n=9", "copy/n=20", "sum/n=10", "copy/n=100"]
        untimed = ["pad/n=1", "huge/n=1"]
        self.assertEqual(self.sort_by("before"), by_time + untimed)
        self.assertEqual(self.sort_by("before"), by_time[::-1] + untimed)
        self.assertEqual(self.sort_by("before"), RANKED)
        self.assertEqual(self.sort_by("change"),
                         ["copy/n=100", "copy/n=20", "Sum/n=9", "sum/n=10"] + untimed)
        self.assertEqual(self.sort_by("case"),
                         ["copy/n=20", "copy/n=100", "huge/n=1", "pad/n=1", "Sum/n=9", "sum/n=10"])

    def test_names_and_verdicts_filter_together(self):
        self.open(mixed_log())
        for text, expected in [("SUM", RANKED[1:3]), ("n=10 c*y", ["copy/n=100"]), (".", []),
                               ("n=10", ["sum/n=10", "copy/n=100"])]:
            self.browser.type("#filter", text)
            self.assertEqual(self.names(), expected)
        self.browser.click("#controls .slower")
        self.assertEqual(self.names(), ["sum/n=10"])
        self.assertEqual(self.texts("#count"), ["1 of 6 shown"])
        self.browser.click("#controls .faster")
        self.assertEqual(self.sort_by("case"), ["copy/n=100", "sum/n=10"])
        self.browser.click("#controls .slower")
        self.assertEqual(self.names(), ["copy/n=100"])

    def test_each_timed_case_has_its_distribution(self):
        self.open(mixed_log())
        self.assertEqual(self.browser.each(ROWS, "e.querySelectorAll('svg').length"),
                         [0, 2, 2, 2, 2, 0])
        for kind in "before", "after", "rounds":
            self.assertEqual([len(self.marks(row, kind)) for row in range(2, 6)], [5, 5, 10, 5])
        self.assertLess(max(self.marks(2, "before")), min(self.marks(2, "after")))
        self.assertGreater(min(self.marks(4, "before")), max(self.marks(4, "after")))
        changes = [self.marks(row, "rounds")[0] for row in range(2, 6)]
        self.assertTrue(changes[0] > changes[1] > changes[3] > changes[2], changes)

    def test_a_sweep_is_stated_and_drawn_whatever_its_name(self):
        for name, shown in list(AWKWARD.items())[::4]:
            log = Log()
            for n in 1, 2, 4:
                for k in 1, 2:
                    log.case(name + f"/n={n}/j={k}".encode(), 1.5 if n > 1 else 1)
            self.open(log)
            self.assertEqual(self.texts("header .pattern"),
                             [f"{shown}/n=*/j=*: slower for n ≥ 2, by 50.0%; the same below"])
            self.assertEqual(self.browser.each("img", "e.naturalWidth"), [900, 900])

    def overview(self, log):
        self.report(log, "text")
        self.show(self.abba("show", "input.log", "--format", "html"))

    def test_a_summary_opens_with_its_audit(self):
        log = Log()
        log.case("sound")
        self.overview(log)
        self.assertEqual(self.texts("h1"), ["No implausible time in 2 results"])
        log.case("gone", 1e-5)
        self.overview(log)
        self.assertEqual(self.texts("h1"), ["1 of 4 results has an implausible time"])
        self.assertEqual(self.texts(f"{ROWS}:first-child th"), ["gone\nafter"])
        self.browser.click("#controls .timed")
        self.assertEqual(self.sort_by("benchmark"), ["gone", "sound", "sound"])

    def test_a_summary_fits_a_small_window_and_its_times_their_cells(self) -> None:
        log = Log()
        log.case("gone", 1e-7)
        self.browser.resize(1100)
        self.addCleanup(self.browser.resize)
        self.overview(log)
        spills = self.browser.each(".wide, #cases td.number", "e.scrollWidth > e.clientWidth")
        self.assertEqual(set(spills), {False})

    def test_awkward_text_stays_text_in_a_summary(self):
        self.overview(awkward_log())
        self.assertEqual([name for name in self.names() if not name.startswith("broken")],
                         2 * list(AWKWARD.values()))
        self.assertEqual(self.browser.each("a, script, link, style", "e.tagName"),
                         ["LINK", "STYLE", "SCRIPT"])

    def test_both_configurations_are_there(self):
        self.open(mixed_log())
        rows = self.browser.each("#configurations tbody tr", "[...e.cells].map(c => c.innerText)")
        self.assertEqual(rows[:2], [["flags", "-O2", "-O3", "intended"], ["threads", "2", "2", ""]])

    def test_configurations_that_spoil_the_comparison_lead(self):
        log = Log()
        log.setting("threads", "1", "2")
        log.case("blur", 0.5)
        self.open(log)
        self.assertEqual(self.texts("h1, h2"),
                         ["Not comparable: the configurations differ", "Configurations", "Cases"])
        self.assertEqual(self.texts(".blocks > *"), ["threads", "1", "2", "NOT INTENDED"])

    def rerun(self):
        [command] = self.texts("#command")
        return subprocess.run(["bash", "-c", command], cwd=self.folder, capture_output=True,
                              check=False).stdout

    def test_the_command_repeats_a_comparison(self):
        page = self.report(mixed_log(), "html", name="it's  $a <b>\n\udcff.log")
        self.show(page)
        self.assertEqual(self.rerun(), page)

    def test_the_command_repeats_a_live_run_with_its_seed(self):
        self.abba("init", "blur")
        first = json.loads(self.abba("perf", "blur.suite", "--before", "blur.c", "--after",
                                     "blur.c", "--rounds", "2", "--format", "json", "--out", "out"))
        self.show((self.folder / "out/report.html").read_bytes())
        self.assertCountEqual(self.names(), ["blur/n=1000", "blur/n=100000"])
        again = json.loads(self.rerun())
        self.assertEqual(again["config"]["after"]["seed"], first["config"]["after"]["seed"])

    def test_awkward_text_stays_text_even_without_the_policy(self):
        self.open(awkward_log(), policy=False)
        shown = list(AWKWARD.values())
        self.assertEqual(self.texts(f"{ROWS}.slower th code"), shown)
        self.assertEqual(self.texts(f"{ROWS}.failed small"), [f"after: {text}" for text in shown])
        self.assertEqual(self.texts("#configurations tbody td:nth-child(3)")[:len(shown)], shown)
        self.assertEqual(self.browser.each("#warnings li", "e.textContent"),
                         [f"odd {text}: {text}" for text in shown])
        self.assertEqual(self.browser.each("img, a, script, link, style", "e.tagName"),
                         ["LINK", "STYLE", "SCRIPT"])
        self.browser.type("#filter", "<script>")
        self.assertEqual(self.names(), shown[:1])

    def test_an_awkward_name_stays_text_as_the_headline(self):
        for name, shown in AWKWARD.items():
            log = Log()
            log.ended("failed", name, "a reason")
            self.open(log, policy=False)
            self.assertEqual(self.browser.each("title, h1", "e.textContent"),
                             [f"abba: {shown} failed", f"{shown} failed"])

    def test_without_scripts_all_is_there_but_the_controls(self):
        self.open(mixed_log(), scripts=False)
        self.assertEqual(self.names(), RANKED)
        self.assertEqual(self.browser.each("#controls", "e.offsetHeight"), [0])

    def test_thousands_of_cases_can_all_be_reached(self):
        log = Log()
        for i in range(2000):
            log.case(f"case/n={i}", 2 if i == 1500 else 1)
        self.open(log)
        self.assertEqual(self.names()[0], "case/n=1500")
        self.assertEqual(self.texts("#count"), ["500 of 2000 shown"])
        self.browser.click("#more")
        self.assertEqual(len(set(self.names())), 2000)
        self.browser.type("#filter", "n=1999")
        self.assertEqual(self.names(), ["case/n=1999"])

    def test_nothing_widens_the_page_or_crushes_the_names(self):
        log = mixed_log()
        log.case("x" * 3000, 100)
        log.setting("cflags", "y" * 3000, "y" * 3000)
        self.addCleanup(self.browser.resize)
        for width in 400, 1280, 1920:
            self.browser.resize(width)
            self.open(log)
            self.assertEqual(self.browser.each("html", "e.scrollWidth - e.clientWidth"), [0])
            self.assertGreater(self.browser.each("th.name", "e.offsetWidth")[0], 200)


if __name__ == "__main__":
    unittest.main(failfast=True)  # a stuck browser would keep each later test waiting
