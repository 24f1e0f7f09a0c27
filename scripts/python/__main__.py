"""One side of abba's Python runner. It needs only the standard library of Python 3.7 or later.

src/measure/runners/python_side.h has the requests that it answers. As in asv, an interpreter
imports the benchmarks, and a copy of it, made by fork, runs one of them.
"""

import sys

if sys.version_info < (3, 7):
    sys.exit("abba needs Python 3.7 or later")

import abba_server

abba_server.main(*sys.argv[1:])
