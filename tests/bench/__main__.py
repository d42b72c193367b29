"""The benchmarks: python -m tests.bench [ROWS ...] [--seeds N] [--text FILE]. Run nothing else meanwhile."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.bench import losses, screen, speeds, starters
from tests.bench.common import CORPORA

ROWS = {
    name: getattr(module, name)
    for module, names in {
        losses: "half half_long unfused tenth cells units gpu",
        starters: "small_texts small_lists never_worse starter_copies starter_app",
        speeds: "sampling scoring sharing large commands orders readers",
        screen: "start busy throughput keys rest million actions",
    }.items()
    for name in names.split()
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rows", nargs="*", help=f"default: all of {', '.join(ROWS)}")
parser.add_argument("--seeds", type=int, default=3)
parser.add_argument("--text", type=Path, action="append", help="your own UTF-8 corpus, for half and tenth")
arguments = parser.parse_args()
if not CORPORA.is_dir():
    sys.exit(f"The benchmark corpora are not in {CORPORA}. docs/performance.md says how to supply them.")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program starts from bytecode
for name in arguments.rows or ROWS:
    with tempfile.TemporaryDirectory() as os.environ["CHARRNN_HOME"]:
        files = [arguments.text] if name in ("half", "tenth") else []
        ROWS[name](range(arguments.seeds), *files)
