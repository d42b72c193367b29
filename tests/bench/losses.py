"""Time to a held-out loss, against the yardstick."""

from statistics import median

import torch

from charrnn.engine import load
from tests.bench.common import CORPORA, SHAKESPEARE, ours, row, train, yardstick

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


def texts(seeds, files=()):
    for corpus in files or [CORPORA / f"{name}.txt" for name in TEXTS]:
        compare(corpus, seeds, 10, 30)


def fifth(seeds, files=()):
    for corpus in files or [CORPORA / f"{name}.txt" for name in TEXTS]:
        compare(corpus, seeds, 10, 50)


def minute(seeds):
    loss = compare(SHAKESPEARE, seeds, 60, 180)
    row("shakespeare: 60 s", f"{loss:.3f}", "below 1.40", loss < 1.40)


def float32(seeds):
    compare(SHAKESPEARE, seeds, 15, 30, "--precision", "float32")


def cold_loss(model):
    """As nanoGPT scores: 256 predictions from each cold window of 257 characters."""
    text, model = SHAKESPEARE.read_text(), load(model)
    heldout = text[int(len(text) * 0.9) :]
    windows = (heldout[start : start + 257] for start in range(0, len(heldout) - 257, 256))
    losses = [loss for window in windows for _, loss in model.surprises(window)[1:]]
    return sum(losses) / len(losses)


def cold(seeds):
    loss = median(cold_loss(train(SHAKESPEARE, 15, seed)["model"]) for seed in seeds)
    row("shakespeare: 15 s, cold 256-character windows", f"{loss:.3f}", "at most 1.4697", loss <= 1.4697)


def names(seeds):
    loss = median(train(CORPORA / "names.txt", 15, seed)["heldout_loss"] for seed in seeds)
    row("names: 15 s, distinct held-out names", f"{loss:.3f}", "below 1.95", loss < 1.95)


def longer(seeds):
    for name in ("alice", "names"):
        losses = [
            median(train(CORPORA / f"{name}.txt", s, seed)["heldout_loss"] for seed in seeds)
            for s in (3, 10, 600)
        ]
        met = all(later < min(losses[: n + 1]) + 0.02 for n, later in enumerate(losses[1:]))
        row(
            f"{name}: 3 s, 10 s, 10 min allowed",
            ", ".join(f"{loss:.3f}" for loss in losses),
            "never worse",
            met,
        )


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


def ten_minutes(seeds):
    run = train(CORPORA / "war-and-peace.txt", 600)
    shape = load(run["model"]).record.shape
    row(
        f"war-and-peace: 10 min, one seed, {shape}",
        f"{run['heldout_loss']:.3f} at {run['chars_per_second']:,} chars/s",
    )


def gpu(seeds):
    if not torch.cuda.is_available():
        return row("GPU", "not measured: no CUDA device")
    loss = median(cold_loss(train(SHAKESPEARE, 5, seed)["model"]) for seed in seeds)
    row("GPU, shakespeare: 5 s, cold windows", f"{loss:.3f}", "at most 1.4697", loss <= 1.4697)
    loss = median(train(SHAKESPEARE, 30, seed)["heldout_loss"] for seed in seeds)
    row("GPU, shakespeare: 30 s", f"{loss:.3f}", "at most 1.38", loss <= 1.38)
