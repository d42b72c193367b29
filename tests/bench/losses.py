"""Time to a held-out loss, against stock PyTorch. Each pair runs in turn, so that both meet the same machine."""

import tarfile
from statistics import median

import torch

from charrnn.engine import load
from tests.bench.common import CORPORA, SHAKESPEARE, row, scratch, train, yardstick

PLAIN = ("--ngrams", 0)


def german():
    """The first 1.5M characters of the German novels."""
    with tarfile.open(CORPORA.parent / "languages/german.tar.xz") as archive:
        texts = (archive.extractfile(each).read().decode() for each in archive if each.isfile())
        scratch("german.txt").write_text("".join(texts)[:1_500_000], "utf-8")
    return scratch("german.txt")


def stock(seeds, files=()):
    """Our 10 s against the yardstick's 30 s: the plain network in each precision, and then with look-ups."""
    usual = [CORPORA / f"{name}.txt" for name in ("shakespeare", "war-and-peace", "calculus-latex")]
    kinds = {"plain": PLAIN, "plain, float32": (*PLAIN, "--precision", "float32"), "with look-ups": ()}
    for corpus in files or [*usual, german()]:
        runs = [
            [
                yardstick("train", corpus, "--seconds", 30, "--seed", seed)["loss"],
                *(train(corpus, 10, seed, *flags)["heldout_loss"] for flags in kinds.values()),
            ]
            for seed in seeds
        ]
        theirs, *mine = map(median, zip(*runs, strict=True))
        for kind, loss in zip(kinds, mine, strict=True):
            what = f"{corpus.stem}, {kind}: 10 s against stock at 30 s"
            row(what, f"{loss:.3f} / {theirs:.3f}", "no higher", loss <= theirs)


def other_corpora(seeds):
    for name in ("alice", "journey-to-the-west", "names"):
        loss = median(train(CORPORA / f"{name}.txt", 10, seed)["heldout_loss"] for seed in seeds)
        row(f"{name}, with look-ups: 10 s", f"{loss:.3f}")


def cold_loss(model):
    """As nanoGPT scores: 256 predictions from each cold window of 257 characters."""
    text, model = SHAKESPEARE.read_text(), load(model)
    heldout = text[int(len(text) * 0.9) :]
    windows = (heldout[start : start + 257] for start in range(0, len(heldout) - 257, 256))
    losses = [loss for window in windows for _, loss in model.surprises(window)[1:]]
    return sum(losses) / len(losses)


def cells(seeds):
    for cell in ("lstm", "gru", "rnn"):
        runs = [train(SHAKESPEARE, 10, seed, *PLAIN, "--cell", cell) for seed in seeds]
        loss, speed = (median(run[key] for run in runs) for key in ("heldout_loss", "chars_per_second"))
        row(f"shakespeare: 10 s, plain {cell}", f"{loss:.3f} at {speed:,.0f} chars/s")


def gpu(seeds):
    if not torch.cuda.is_available():
        return row("GPU", "not measured: no CUDA device")
    loss = median(cold_loss(train(SHAKESPEARE, 5, seed)["model"]) for seed in seeds)
    row("GPU, shakespeare: 5 s, cold windows", f"{loss:.3f}", "at most 1.4697", loss <= 1.4697)
    loss = median(train(SHAKESPEARE, 30, seed)["heldout_loss"] for seed in seeds)
    row("GPU, shakespeare: 30 s", f"{loss:.3f}", "at most 1.38", loss <= 1.38)
