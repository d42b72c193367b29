"""Builds a starter model: `make english-ready DATA=folder`, and likewise the others. docs/starters.md has more.

The text and the run are kept in build/, so a build that is stopped goes on where it was.
"""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from charrnn.corpora.recipes import sources
from charrnn.engine.api.training import resume
from charrnn.engine.storage import model_file
from charrnn.engine.text.choose_split import new_split
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.design import Design
from charrnn.engine.training.start_or_resume import start_run
from charrnn.engine.training.starters import Parent, read_parent
from charrnn.engine.values.options import Options
from charrnn.engine.values.settings import Context, Plan, Shape

# english-ready trains on from the one of 0.2.0, which had read 127M characters of the same older sources.
_FIRST_ENGLISH = "c744d73:corpora/english-ready.safetensors"
_TEXT_CONTEXTS: tuple[Context, ...] = ("2", "3", "4", "6", "word", "words", "column", "recall")
_SHAPES = {
    "english-ready": Shape(1, "lstm", 1, 640, 32, _TEXT_CONTEXTS, 355_000, gated=True, stops_loops=True),
    "europe-ready": Shape(1, "lstm", 1, 384, 32, _TEXT_CONTEXTS, 420_000, gated=True, stops_loops=True),
    "names-ready": Shape(1, "lstm", 1, 320, 24, ("2", "3", "4", "5"), 120_000, gated=True),
}
_TEXT = Plan(
    seconds=None,
    steps=9000,
    seed=0,
    holdout=0,
    batch=128,
    window=32,
    rate=0.004,
    check_size=32_000,
    whitening=0.35,
    averaged=True,
    weight_decay=0.08,
    table_rate=0.15,
    table_dropout=0.03,
    recall_dropout=0.15,
    cold_streams=6,
    opening=".\n",
    pinned=("threads",),
)
_LIST = replace(_TEXT, batch=256, cold_streams=0, opening="", dropout=0.15, input_dropout=0.05)
_PLANS = {
    "english-ready": _TEXT,
    "europe-ready": replace(_TEXT, steps=13_700, rate=0.01, weight_decay=0.06, table_rate=0.2),
    "names-ready": replace(_LIST, steps=4000, rate=0.008, weight_decay=0.2, table_rate=0.3),
}


def build(name: str, data: Path) -> None:
    run_path = Path("build", f"{name}.safetensors")
    run_path.parent.mkdir(exist_ok=True)
    if not run_path.exists():
        start_run(_design(name, data), print, run_path).close()
    record, best, _ = model_file.read(resume(run_path, notify=print).path)
    # Half precision for the layers leaves more of the size allowed for the table.
    halved = {key: value if key == "table" else value.astype(np.float16) for key, value in best.items()}
    shipped = replace(record.public(), parent=None, starter=None, may_recite_earlier_text=False)
    model_file.write(Path("corpora", run_path.name), shipped, halved)


def _design(name: str, data: Path) -> Design:
    text_path = Path("build", f"{name}.txt")
    if not text_path.exists():
        text_path.write_text(getattr(sources, name.removesuffix("-ready"))(data), "utf-8")
    corpus = load_corpus(text_path, Options(mode="list" if name == "names-ready" else "text", raw=True))
    parent = _first_english() if name == "english-ready" else None
    if parent:
        corpus = corpus.with_symbols(parent.record.alphabet)
    split = new_split(corpus, None, seed=0)
    shape = replace(_SHAPES[name], symbols=len(corpus.alphabet))
    plan = replace(_PLANS[name], holdout=split.holdout, holdout_blocks=split.blocks)
    return Design(name, shape, plan, split, parent, ())


def _first_english() -> Parent:
    path = Path("build", "first-english.safetensors")
    path.write_bytes(subprocess.check_output(["git", "show", _FIRST_ENGLISH]))
    return read_parent(path)


if __name__ == "__main__":
    build(sys.argv[1], Path(sys.argv[2]))
