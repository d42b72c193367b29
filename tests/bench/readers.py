"""How the time and memory of reading grow with a file. A tiny file shows what starting costs."""

import json
import subprocess
import sys
import textwrap
from xml.sax.saxutils import escape

from tests.bench.common import SHAKESPEARE, row, scratch
from tests.engine.reading import made

# Run from a small process of its own, because a child's peak memory starts at its parent's.
_MEASURE = """
import json, resource, subprocess, sys
read = "import sys; from charrnn.engine import read; read(sys.argv[1])"
subprocess.run([sys.executable, "-c", read, sys.argv[1]], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)]))
"""


def _in_groups(things, size):
    return [things[start : start + size] for start in range(0, len(things), size)]


MAKERS = {
    "pdf": lambda path, texts: made.pdf(
        path, _in_groups([line for text in texts for line in (*textwrap.wrap(text, 90), "")], 55)
    ),
    "epub": lambda path, texts: made.epub(
        path, ["".join(f"<p>{escape(text)}</p>" for text in group) for group in _in_groups(texts, 200)]
    ),
    "xlsx": lambda path, texts: made.xlsx(path, {"lines": [["id", "text"], *enumerate(texts)]}),
    "mbox": lambda path, texts: made.mbox(path, ["\n\n".join(group) for group in _in_groups(texts, 5)]),
}


def documents(seeds):
    """CPU seconds and peak memory for 1 MB of text, and for 10 MB."""
    paragraphs = [" ".join(each.split()) for each in SHAKESPEARE.read_text()[:1_000_000].split("\n\n")]
    for ending, make in MAKERS.items():
        costs = []
        for texts in (paragraphs[:20], paragraphs, paragraphs * 10):
            command = [sys.executable, "-c", _MEASURE, make(scratch(f"{len(texts)}.{ending}"), texts)]
            costs.append(min(json.loads(subprocess.check_output(command)) for _ in seeds))
        for what, unit, (tiny, small, large) in zip(
            ("CPU time", "peak memory"), ("s", "MB"), zip(*costs, strict=True), strict=True
        ):
            figure = f"{small:.4g} {unit}, {large:.4g} {unit} (tiny: {tiny:.3g})"
            row(f"{what} to read .{ending}, 1 and 10 MB", figure, "at most 10 times", large <= 10 * small)
