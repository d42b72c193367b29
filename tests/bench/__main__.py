"""The benchmarks: python -m tests.bench [ROWS ...] [--seeds N] [--text FILE]. Run nothing else meanwhile."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.bench import inside, losses, page, readers, samples, screen, speeds, starters
from tests.bench.common import CORPORA

ROWS = {
    name: getattr(module, name)
    for module, names in {
        losses: "stock cells other_corpora gpu",
        samples: "own_text other_text records to_order",
        starters: "small_texts small_languages small_lists never_worse starter_manners starter_app",
        inside: "why_brackets cell_memory lstm_memory inside_times",
        speeds: "sampling scoring commands orders readers",
        readers: "documents",
        screen: "start throughput keys tabs why actions",
        page: "page_from_starter page_of_first_launch",
    }.items()
    for name in names.split()
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("rows", nargs="*", help=f"default: all of {', '.join(ROWS)}")
parser.add_argument("--seeds", type=int, default=3)
parser.add_argument("--text", type=Path, action="append", help="your own UTF-8 corpus, for stock")
arguments = parser.parse_args()
if not CORPORA.is_dir():
    sys.exit(f"The benchmark corpora are not in {CORPORA}. docs/performance.md says how to supply them.")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program starts from bytecode
for name in arguments.rows or ROWS:
    with tempfile.TemporaryDirectory() as os.environ["CHARRNN_HOME"]:
        files = [arguments.text] if name == "stock" else []
        ROWS[name](range(arguments.seeds), *files)
