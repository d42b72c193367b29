"""Builds a starter model: python corpora/recipes/build.py NAME DATA, or `make english-ready`, `make names-ready`.

DATA is the folder that docs/starters.md describes. The run is kept in build/, so a build that is stopped goes on.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from charrnn.corpora.recipes import sources
from charrnn.engine import resume
from charrnn.engine.storage import model_file
from charrnn.engine.text.choose_split import new_split
from charrnn.engine.text.corpus import load_corpus
from charrnn.engine.training.initial_weights import random_weights
from charrnn.engine.training.run import Run
from charrnn.engine.values.options import Options
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import Plan, Shape
from charrnn.engine.values.source import Source

RECIPES = {
    "english-ready": (
        Shape(1, "lstm", 1, 640, 32, ("2", "3", "4", "6", "word", "words", "column", "recall"), 355_000, gated=True),
        Plan(seconds=None, steps=31_000, seed=0, holdout=0, batch=128, window=32, rate=0.004, check_size=32_000,
             weight_decay=0.04, table_rate=0.2, table_dropout=0.03, threads=2),
    ),
    "names-ready": (
        Shape(1, "lstm", 1, 320, 24, ("2", "3", "4", "5"), 70_000, gated=True),
        Plan(seconds=None, steps=6500, seed=0, holdout=0, batch=192, window=32, rate=0.006, check_size=16_000,
             weight_decay=0.2, dropout=0.15, input_dropout=0.05, table_rate=0.3, table_dropout=0.03, threads=2),
    ),
}  # fmt: skip


def source_text(name: str, data: Path) -> str:
    if name == "english-ready":
        return sources.english(data / "english")
    measured_on = (
        line for path in (data / "small").iterdir() for line in path.read_text("utf-8").splitlines()
    )
    left_out = {line.strip().lstrip("0123456789 ").casefold() for line in measured_on}
    return sources.names(data / "english", data / "corpora" / "names.txt", left_out)


def begin(name: str, data: Path, run_path: Path) -> None:
    text_path = run_path.with_suffix(".txt")
    text_path.write_text(source_text(name, data), "utf-8")
    corpus = load_corpus(
        text_path, Options(mode="text" if name == "english-ready" else "list", encoding="utf-8")
    )
    split = new_split(corpus, None, seed=0)
    shape, plan = RECIPES[name]
    shape = replace(shape, symbols=len(corpus.alphabet))
    plan = replace(plan, holdout=split.holdout, holdout_blocks=split.blocks, pinned=("threads",))
    weights = random_weights(shape, plan.seed)
    weights["head.bias"][:] = np.log(split.frequencies() * shape.symbols)
    run = Run(Record(corpus.alphabet.symbols, corpus.mode, shape, plan, corpus.source), split, weights, print)
    model_file.write(run_path, run.record, run.best, run.resume_state())


def build(name: str, data: Path) -> None:
    run_path = Path("build", f"{name}.safetensors")
    run_path.parent.mkdir(exist_ok=True)
    if not run_path.exists():
        begin(name, data, run_path)
    record, best, _ = model_file.read(resume(run_path, notify=print).path)
    # Half precision for the layers leaves more of the size allowed for the table.
    halved = {key: value if key == "table" else value.astype(np.float16) for key, value in best.items()}
    shipped = replace(record, source=Source(""), moments=[])
    model_file.write(Path(__file__).parents[1] / run_path.name, shipped, halved)


if __name__ == "__main__":
    build(sys.argv[1], Path(sys.argv[2]))
