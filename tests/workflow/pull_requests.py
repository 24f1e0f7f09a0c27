"""Both GitHub workflows, on pull requests in shallow clones. They build abba's last commit."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from runner import MERGE, Job, git

ROOT = Path(__file__).resolve().parents[2]
REPORT = {"report.html", "report.md", "report.json", "junit.xml", "samples.log", "forest.svg"}
STATEMENT = "y[i] = (x[i] + x[i + 1] + x[i + 2]) / 3;"
# Hundreds of times the work, which is no close call.
SLOW = "for (volatile int again = 0; again < 500; again++) " + STATEMENT
SUITE = "blur n=1000\n"


def commit(repository):
    git(repository, "add", "--all")
    git(repository, "commit", "--quiet", "--allow-empty", "--message", "A change")
    return git(repository, "rev-parse", "HEAD")


def replace(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def open_pull_request(repository, kernel, old, new):
    """The base moves on after the branch leaves it. Gives the base's last commit."""
    git(repository, "checkout", "--quiet", "-B", "topic", "main")
    replace(kernel, old, new)
    for _ in range(3):
        commit(repository)
    git(repository, "checkout", "--quiet", "main")
    (repository / "NEWS").write_text(new)
    base = commit(repository)
    git(repository, "checkout", "--quiet", "--detach")
    git(repository, "merge", "--quiet", "--no-ff", "--no-edit", "topic")
    git(repository, "update-ref", MERGE, "HEAD")
    return base


class Workflows(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        self.origin = self.scratch / "origin"

    def write_example(self, folder, *flags):
        folder.mkdir(parents=True)
        subprocess.run([os.environ["ABBA"], "init", "blur", *flags], cwd=folder, check=True,
                       stdout=subprocess.DEVNULL)
        (folder / "blur.suite").write_text(SUITE)
        return folder / "blur.c"

    def assert_reported(self, job, base, status, heading):
        self.assertEqual(job.status, status, job.log)
        self.assertRegex(job.summary, rf"\A### .*{heading}")
        self.assertIn(f"**before**: `{base}`", job.summary)
        self.assertIn("| `blur/n=1000` |", job.summary)
        self.assertLessEqual(REPORT, job.artifact)
        self.assertEqual(git(job.workspace, "rev-list", "--count", "HEAD"), "3")
        self.assertEqual(git(job.workspace, "status", "--porcelain"), "")

    def assert_not_compared(self, job, cause):
        self.assertNotEqual(job.status, 0)
        self.assertIn(cause, job.log)
        self.assertRegex(job.summary, r"\A### Nothing was compared")

    def test_this_repository(self):
        git(self.scratch, "clone", "--quiet", ROOT, self.origin)
        git(self.origin, "checkout", "--quiet", "-B", "main")
        # One small kernel stands in for those that are slow to build and to time.
        git(self.origin, "rm", "--quiet", "-r", "kernels/*/*", ":!kernels/support/module.c",
            ":!*.h")
        kernel = self.write_example(self.origin / "kernels/blur")
        replace(kernel, "ABBA_MODULE();", "")
        (self.origin / "suites/quick").write_text(SUITE)
        commit(self.origin)
        base = open_pull_request(self.origin, kernel, STATEMENT, SLOW)
        job = Job(ROOT / ".github/workflows/perf.yml", self.origin, self.scratch)
        self.assert_reported(job, base, 1, "% more time")

    def test_a_project_with_an_abba_conf(self):
        template = ROOT / "scripts/init/workflow.yml"
        kernel = self.write_example(self.origin / "my bench", "--project")
        git(self.origin, "init", "--quiet", "--initial-branch=main")
        commit(self.origin)
        base = open_pull_request(self.origin, kernel, STATEMENT, SLOW)
        self.assert_not_compared(Job(template, self.origin, self.scratch), "ABBA_URL: set it")

        edits = {"ABBA_URL": ROOT.as_uri(), "ABBA_REF": git(ROOT, "rev-parse", "HEAD"),
                 "PROJECT": "my bench", "SUITE": "blur.suite"}
        first = Job(template, self.origin, self.scratch, edits)
        self.assert_reported(first, base, 1, "% more time")

        def next_job(old, new):
            tip = open_pull_request(self.origin, kernel, old, new)
            return Job(template, self.origin, self.scratch,
                       edits | {"PATH": first.environment["PATH"]}, done=["Install abba"]), tip

        # The line comes with the pull request; in the base it would be spent.
        git(self.origin, "checkout", "--quiet", "main")
        accepted = kernel.parent / "baselines/accepted"
        accepted.parent.mkdir()
        accepted.write_text("blur/* 100000x it is safer\n")
        self.assert_reported(*next_job(STATEMENT, SLOW), 0, "slower, as accepted")

        self.assert_reported(*next_job(STATEMENT, "y[i] = x[i];"), 3, "failed")
        self.assert_not_compared(next_job(STATEMENT, "y[i] = undeclared;")[0], "undeclared")
        git(self.origin, "checkout", "--quiet", "main")
        replace(kernel, STATEMENT, SLOW)
        commit(self.origin)
        self.assert_reported(*next_job(SLOW, STATEMENT), 0, "% less time")


if __name__ == "__main__":
    unittest.main()
