"""Small corpora, from a starter model and from scratch."""

import re
import tarfile
import time
from collections import Counter
from functools import cache
from statistics import median

from charrnn.corpora.recipes import sources
from charrnn.engine import load
from tests.bench.common import CORPORA, ours, row, scratch, train
from tests.terminal_app import TerminalApp

SHARED = CORPORA.parent
TEXTS = ("alice-10k", "modest-proposal", "address-2014", "leaves-of-grass")
LISTS = ("gemstones", "minor-planets", "dog-names")


def words(text):
    return re.findall(r"[a-z]+", text.lower())


@cache
def english():
    texts = []
    for path in sorted((SHARED / "english").glob("*.tar.xz")):
        with tarfile.open(path) as archive:
            texts += [archive.extractfile(member).read().decode() for member in archive if member.isfile()]
    return Counter(words(" ".join(texts)))


def real_share(model, text):
    """Of the sampled words of four letters or more. Real means in the corpus, or thrice in the starter's sources."""
    own, sampled = (
        set(words(text)),
        [word for word in words(model.sample(length=10_000, seed=0))[:-1] if len(word) > 3],
    )
    return sum(word in own or english()[word] >= 3 for word in sampled) / len(sampled)


def small_texts(seeds):
    means = []
    for name in TEXTS:
        path = SHARED / "small" / f"{name}.txt"
        text, figures = path.read_text("utf-8"), []
        for from_scratch in (False, True):
            models = [load(train(path, 10, seed, scratch=from_scratch)["model"]) for seed in seeds]
            figures.append(median(model.score(text[int(len(text) * 0.9) :]).loss for model in models))
            figures.append(median(real_share(model, text) for model in models))
        row(
            f"{name}: starter, then scratch (real words)", "{:.3f} ({:.1%}), {:.3f} ({:.1%})".format(*figures)
        )
        means.append(figures)
    loss, real, *others = (sum(each) / len(each) for each in zip(*means, strict=True))
    row(
        "mean",
        "{:.3f} ({:.1%}), {:.3f} ({:.1%})".format(loss, real, *others),
        "1.13 (96%)",
        loss <= 1.13 and real >= 0.96,
    )


def small_lists(seeds):
    for name in LISTS:
        path, unseen = (
            SHARED / "small" / f"{name}.txt",
            (SHARED / "small" / f"{name}-unseen.txt").read_text("utf-8"),
        )
        started, from_scratch = (
            median(
                load(ours("train", path, "--time", 10, "--seed", seed, *flag)["model"]).score(unseen).loss
                for seed in seeds
            )
            for flag in ((), ("--scratch",))
        )
        row(
            f"{name}, unseen items: starter, scratch",
            f"{started:.3f}, {from_scratch:.3f}",
            "0.3 lower",
            started <= from_scratch - 0.3,
        )


def never_worse(seeds):
    """One seed, and only where the default is not itself a run from scratch."""
    for path in sorted([*CORPORA.iterdir(), *(SHARED / "untidy").glob("*.txt")]):
        run = ours("train", path, "--steps", 1)
        if run["parent"] and run["heldout_loss"]:
            started, from_scratch = (
                ours("train", path, "--time", 10, *flag)["heldout_loss"] for flag in ((), ("--scratch",))
            )
            row(
                f"{path.name}: default, scratch",
                f"{started:.3f}, {from_scratch:.3f}",
                "within 0.02",
                started <= from_scratch + 0.02,
            )


def starter_copies(seeds):
    source, model = scratch("sources.txt"), load("english-ready")
    source.write_text(sources.english(SHARED / "english"), "utf-8")
    texts = {
        "100,000 sampled characters": model.sample(length=100_000, seed=0),
        "a book it never saw": (CORPORA / "alice.txt").read_text("utf-8"),
    }
    for what, text in texts.items():
        found = model.copies(text, corpus=source)
        longest = max((copy.end - copy.start for copy in found), default=0)
        row(
            f"english-ready: copied from its sources, {what}",
            f"{model.share_copied(found, text):.2%}, longest {longest}",
        )
    row(
        "  filtered words among those sampled",
        str(len(sources.OFFENSIVE.findall(texts["100,000 sampled characters"]))),
    )


def starter_app(seeds):
    from tests.bench.screen import key_delays, p95

    first, keys, lines = [], [], []
    for _ in seeds:
        with TerminalApp(SHARED / "small/leaves-of-grass.txt", "--steps", 2000) as app:
            first.append(app.wait_for("live weights") - app.started)
            keys += key_delays(app, 20)
            app.type("wThe sea is calm, and ")
            app.idle(1)
            for _ in range(3):
                began = time.perf_counter()
                app.type("\t")
                lines.append(app.wait_for("could come next") - began)
                app.type("a ")
                app.idle(0.5)
    row("app, 30 kB from the starter: first text", f"{median(first):.2f} s", "within 3 s", median(first) <= 3)
    row("  key to knob while training, 95th percentile", f"{p95(keys):.0f} ms", "under 50 ms", p95(keys) < 50)
    row(
        "  next lines while training: median, longest",
        f"{median(lines):.2f} s, {max(lines):.2f} s",
        "within 0.3 s",
        median(lines) <= 0.3,
    )
