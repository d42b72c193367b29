"""Time to a held-out loss, against 0.1.0 and against the yardstick."""

import os
from statistics import median
from unittest.mock import patch

import torch

from charrnn.engine import load
from tests.bench.common import CORPORA, SHAKESPEARE, ours, release, row, scratch, train, yardstick

TEXTS = ("shakespeare", "war-and-peace", "alice", "calculus-latex", "journey-to-the-west")


def compare(corpus, seeds, seconds, theirs, *flags):
    """Medians, with the two run in turn so that both meet the same machine."""
    runs = [
        (
            yardstick("train", corpus, "--seconds", theirs, "--seed", seed)["loss"],
            train(corpus, seconds, seed, *flags)["heldout_loss"],
        )
        for seed in seeds
    ]
    tuned, mine = map(median, zip(*runs, strict=True))
    what = f"{corpus.stem} {' '.join(flags)}: {seconds} s against tuned at {theirs} s"
    row(what, f"{mine:.3f} / {tuned:.3f} = {mine / tuned:.3f}", "at most 1", mine <= tuned)
    return mine


def against_release(corpus, seeds, seconds, what=""):
    runs = [
        (
            train(corpus, 2 * seconds, seed, command=release())["heldout_loss"],
            train(corpus, seconds, seed)["heldout_loss"],
        )
        for seed in seeds
    ]
    theirs, mine = map(median, zip(*runs, strict=True))
    row(
        f"{corpus.stem}{what}: {seconds} s against 0.1.0 at {2 * seconds} s",
        f"{mine:.3f} / {theirs:.3f}",
        "no higher",
        mine <= theirs,
    )


def half(seeds, files=()):
    for corpus in files or [CORPORA / f"{name}.txt" for name in (*TEXTS, "names")]:
        against_release(corpus, seeds, 10)


def half_long(seeds):
    against_release(CORPORA / "war-and-peace.txt", seeds, 90)


def unfused(seeds):
    """Without oneDNN, as in PyTorch's wheels for macOS."""
    scratch("sitecustomize.py").write_text("import torch; torch.backends.mkldnn.enabled = False")
    with patch.dict(os.environ, PYTHONPATH=str(scratch(""))):
        against_release(SHAKESPEARE, seeds, 10, " without oneDNN")


def tenth(seeds, files=()):
    for corpus in files or [CORPORA / f"{name}.txt" for name in TEXTS]:
        compare(corpus, seeds, 10, 100)


def cold_loss(model):
    """As nanoGPT scores: 256 predictions from each cold window of 257 characters."""
    text, model = SHAKESPEARE.read_text(), load(model)
    heldout = text[int(len(text) * 0.9) :]
    windows = (heldout[start : start + 257] for start in range(0, len(heldout) - 257, 256))
    losses = [loss for window in windows for _, loss in model.surprises(window)[1:]]
    return sum(losses) / len(losses)


def cells(seeds):
    for cell in ("gru", "rnn"):
        runs = [train(SHAKESPEARE, 10, seed, "--cell", cell) for seed in seeds]
        loss, speed = (median(run[key] for run in runs) for key in ("heldout_loss", "chars_per_second"))
        row(f"shakespeare: 10 s, --cell {cell}", f"{loss:.3f} at {speed:,.0f} chars/s")


def units(seeds):
    corpus = CORPORA / "war-and-peace.txt"
    models = [train(corpus, 60, seed)["model"] for seed in seeds]
    for like, least in (("quotes", 0.7), ("line-position", 0.5)):
        best = [ours("neurons", model, corpus, "--like", like)["units"][0] for model in models]
        found = median(unit["correlation"] for unit in best)
        row(f"war-and-peace: 60 s, best unit for {like}", f"{found:.2f}", f"at least {least}", found >= least)
        if like == "quotes":
            unit = best[0]
            clamps = [[f"{unit['layer']}:{unit['state']}:{unit['unit']}={v * unit['sign']}"] for v in (3, -3)]
            texts = [load(models[0]).sample(length=30_000, seed=0, clamp=clamp) for clamp in ([], *clamps)]
            row(
                "  closing quotes in 30,000: free, held on, held off",
                ", ".join(str(t.count("”")) for t in texts),
            )


def gpu(seeds):
    if not torch.cuda.is_available():
        return row("GPU", "not measured: no CUDA device")
    loss = median(cold_loss(train(SHAKESPEARE, 5, seed)["model"]) for seed in seeds)
    row("GPU, shakespeare: 5 s, cold windows", f"{loss:.3f}", "at most 1.4697", loss <= 1.4697)
    loss = median(train(SHAKESPEARE, 30, seed)["heldout_loss"] for seed in seeds)
    row("GPU, shakespeare: 30 s", f"{loss:.3f}", "at most 1.38", loss <= 1.38)
