"""scripts/check-rooms.py on made-up trees: each of its rules is seen to fail."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

# Each file, and what it includes.
SOUND = {
    "include/abba.h": "<stdint.h>",
    "kernels/add/v1.c": '<abba.h> "add/op.h"',
    "kernels/add/op.h": "",
    "src/cli/main.c": '"stats/mean.h" "side/side.h" <glib.h>',
    "src/log/formats/go.c": '"log/record.h"',
    "src/log/formats/go.h": "",
    "src/log/record.c": '"log/record.h"',
    "src/log/record.h": "",
    "src/measure/loop.c": '"worker/protocol.h" "side/side.h" "log/record.h"',
    "src/side/side.h": '"worker/protocol.h"',
    "src/stats/mean.h": "",
    "src/worker/protocol.h": "<abba.h>",
    "src/worker/trial.h": '"worker/protocol.h" <sys/mman.h> <stdio.h>',
}


def check(tree):
    with tempfile.TemporaryDirectory() as root:
        for name, headers in tree.items():
            file = Path(root, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(f"#include {header}\n" for header in headers.split()))
        return subprocess.run([sys.executable, "scripts/check-rooms.py", root], text=True,
                              capture_output=True, check=False)


class Rules(unittest.TestCase):
    def assert_fault(self, changes, text):
        run = check(SOUND | changes)
        self.assertEqual((run.returncode, run.stderr), (1, ""))
        self.assertIn(text, run.stdout)

    def test_a_sound_tree_passes(self):
        run = check(SOUND)
        self.assertEqual((run.returncode, run.stdout, run.stderr), (0, "", ""))

    def test_an_empty_tree_fails(self):
        self.assertEqual(check({}).returncode, 1)

    def test_a_room_uses_only_its_own_however_the_include_is_spelt(self):
        for header in ('"side/side.h"', "<side/side.h>", '"../side/side.h"'):
            self.assert_fault({"src/report/text.c": header},
                              f"text.c:1: includes {header[1:-1]}: report/ may not use side/")

    def test_the_protocol_alone_is_shared_and_with_two_rooms(self):
        self.assert_fault({"src/side/a.c": '"worker/trial.h"'}, "side/ may not use worker/")
        self.assert_fault({"src/cli/a.c": '"worker/protocol.h"'}, "cli/ may not use worker/")

    def test_the_worker_stands_alone(self):
        self.assert_fault({"src/worker/a.c": '"stats/mean.h"'}, "worker/ may not use stats/")
        self.assert_fault({"src/worker/a.c": "<glib.h>"}, "only abba.h and libc")

    def test_kernels_and_the_tool_do_not_know_each_other(self):
        for header in ('"log/record.h"', '"../../src/log/record.h"'):
            self.assert_fault({"kernels/add/gpu.cu": header}, "nothing from src/")
        self.assert_fault({"src/cli/a.c": '"../../kernels/add/op.h"'}, "may not use kernels/")

    def test_an_unknown_room_is_an_error(self):
        self.assert_fault({"src/attic/a.c": '"log/record.h"'}, "src/attic: not a room")
        self.assert_fault({"src/loose.c": ""}, "src/loose.c: not a room")

    def test_a_circle_of_files_may_pass_through_a_source(self):
        self.assert_fault({"src/log/a.c": '"log/b.h"', "src/log/a.h": "", "src/log/b.h": '"c.h"',
                           "src/log/c.c": '"log/a.h"', "src/log/c.h": ""},
                          "files: src/log/a -> src/log/b -> src/log/c -> src/log/a\n"
                          "  src/log/a.c:1: includes log/b.h\n")

    def test_a_circle_of_folders_counts_subfolders(self):
        self.assert_fault({"src/log/read.c": '"log/formats/go.h"'},
                          "folders: src/log -> src/log/formats -> src/log\n")


if __name__ == "__main__":
    unittest.main()
