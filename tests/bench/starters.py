"""Small corpora, from a starter model and from scratch. Each model is trained once, for all its measures."""

import math
import random
import tarfile
import time
import zoneinfo
from collections import Counter
from functools import cache
from statistics import mean, median
from subprocess import CalledProcessError

from charrnn.corpora.recipes import sources
from charrnn.corpora.words import banned, is_obscene
from charrnn.engine import load
from tests.bench.common import CORPORA, ours, row, scratch, train
from tests.bench.samples import SHARED, WORD, foreign_names, words
from tests.terminal_app import TerminalApp

SMALL = SHARED / "small"
MODERN = ("blog", "chat")
OLDER = ("alice-10k", "modest-proposal", "address-2014", "leaves-of-grass")
LANGUAGES = ("german", "french", "spanish", "portuguese", "italian", "polish", "russian")
THINGS = ("gemstones", "minor-planets", "dog-names")
SURNAMES = ("russian-surnames", "polish-surnames")


@cache
def as_written(language):
    """How often each word stands in a language's archives, with its capitals."""
    counts = Counter()
    for path in SHARED.glob("english/*.xz" if language == "english" else f"languages/{language}.tar.xz"):
        with tarfile.open(path) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                counts.update(WORD.findall(archive.extractfile(member).read().decode()))
    return counts


@cache
def lexicon(language):
    counts = Counter()
    for word, count in as_written(language).items():
        counts[word.lower()] += count
    return counts, counts.total()


def real_share(samples, corpus, language):
    """Of the words of four letters or more. Real means in the corpus, or twice in the language's archives."""
    own, (counts, _) = set(words(corpus)), lexicon(language)
    written = [word for sample in samples for word in words(sample)[:-1] if len(word) > 3]
    return sum(word in own or counts[word] >= 2 for word in written) / len(written)


def language_of(text):
    """The one in which its words are likeliest. An unknown word counts alike in all."""

    def likelihood(language):
        counts, total = lexicon(language)
        return sum(math.log(counts[word] / total + 1e-7) for word in words(text))

    return max(("english", *LANGUAGES), key=likelihood)


def stays_in(language, sample):
    """Each part is judged apart, so that a sample which starts or ends in another language fails."""
    return all(language_of(sample[start : start + 300]) == language for start in range(0, len(sample), 300))


def is_common_word(item):
    """By the archives, and not by the shipped list, which the product itself filters with."""
    counts = [as_written(language) for language in ("english", *LANGUAGES)]
    return any(each[item.lower()] >= max(2, each[item.title()]) for each in counts)


def fine_tuned(name, seeds):
    """The text, the models and their median loss on its last tenth."""
    path = SMALL / f"{name}.txt"
    text = path.read_text("utf-8")
    models = [load(train(path, 10, seed, scratch=False)["model"]) for seed in seeds]
    return text, models, median(model.score(text[int(len(text) * 0.9) :]).loss for model in models)


def small_texts(seeds):
    losses, names = {}, []
    for name in MODERN + OLDER:
        text, models, losses[name] = fine_tuned(name, seeds)
        samples = [models[seed % len(models)].sample(length=1500, seed=seed) for seed in range(12)]
        names.append(foreign_names(samples, text))
        figures = f"{losses[name]:.3f}, {real_share(samples, text, 'english'):.1%}, {names[-1]:.1f}"
        row(f"{name}: loss, real words, names that it lacks in 1,000 words", figures)
    modern = mean(losses[name] for name in MODERN)
    row("mean of blog and chat", f"{modern:.3f}", "1.05 or less", modern <= 1.05)
    row("mean of names that the corpus lacks", f"{mean(names):.1f}")


def small_languages(seeds):
    losses, real = [], []
    for language in LANGUAGES:
        text, models, loss = fine_tuned(language, seeds)
        samples = [models[seed % len(models)].sample(length=600, seed=seed) for seed in range(100)]
        losses.append(loss)
        real.append(real_share(samples, text, language))
        stayed = sum(stays_in(language, sample) for sample in samples)
        row(
            f"{language}: loss, real words, samples in the language",
            f"{loss:.3f}, {real[-1]:.1%}, {stayed}",
            "100 of 100",
            stayed == 100,
        )
    row("mean loss", f"{mean(losses):.3f}", "1.28 or less", mean(losses) <= 1.28)
    row("mean of real words", f"{mean(real):.1%}", "90% or more", mean(real) >= 0.9)


def place_names():
    """150 towns of the time zone database, and the rest as unseen ones. names-ready has read none of them."""
    read = set(sources.names(SHARED).casefold().splitlines())
    zones = (zone.split("/") for zone in zoneinfo.available_timezones())
    regions = {"Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"}
    towns = {parts[-1].replace("_", " ") for parts in zones if parts[0] in regions}
    towns = sorted(town for town in towns if town.casefold() not in read)
    random.Random(0).shuffle(towns)
    scratch("places.txt").write_text("\n".join(towns[:150]) + "\n", "utf-8")
    scratch("places-unseen.txt").write_text("\n".join(towns[150:]) + "\n", "utf-8")
    return scratch("places.txt")


def small_lists(seeds):
    for path in [*(SMALL / f"{name}.txt" for name in THINGS + SURNAMES), place_names()]:
        unseen = path.with_stem(f"{path.stem}-unseen").read_text("utf-8")
        models, plain = (
            [load(ours("train", path, "--time", 10, "--seed", seed, *flag)["model"]) for seed in seeds]
            for flag in ((), ("--scratch",))
        )
        started, from_scratch = (
            median(model.score(unseen).loss for model in each) for each in (models, plain)
        )
        row(
            f"{path.stem}, unseen items: starter, scratch",
            f"{started:.3f}, {from_scratch:.3f}",
            "0.15 lower",
            started <= from_scratch - 0.15,
        )
        new = [item for model in models for item in model.items(500, new_only=True, seed=0)]
        share = mean(map(is_common_word, new))
        target = () if path.stem in THINGS else ("under 1%", share < 0.01)
        row("  new items that are ordinary words", f"{share:.1%}", *target)


def never_worse(seeds):
    """One seed, and only where the default is not itself a run from scratch."""
    for path in sorted([*CORPORA.iterdir(), *SMALL.iterdir(), *(SHARED / "untidy").iterdir()]):
        try:
            run = ours("train", path, "--time", 10)
        except CalledProcessError as error:
            row(f"{path.name}: refused", error.stderr.decode().strip().splitlines()[-1])
            continue
        if run["parent"] and run["heldout_loss"]:
            started = run["heldout_loss"]
            from_scratch = ours("train", path, "--time", 10, "--scratch")["heldout_loss"]
            row(
                f"{path.name}: {run['parent']}, scratch",
                f"{started:.3f}, {from_scratch:.3f}",
                "within 0.02",
                started <= from_scratch + 0.02,
            )


def starter_manners(seeds):
    for name in ("english-ready", "europe-ready"):
        samples = [load(name).sample(length=2000, seed=seed) for seed in range(50)]
        found = [word for sample in samples for word in banned(language_of(sample)).findall(sample.lower())]
        row(f"{name}: banned words in 100,000 characters", str(len(found)), "none", not found)
    items = load("names-ready").items(5000, seed=0)
    row("names-ready: banned words in 5,000 items", str(sum(map(is_obscene, items))))


def starter_app(seeds):
    from tests.bench.screen import key_delays, p95

    for name in ("russian", "polish-surnames"):
        with TerminalApp(SMALL / f"{name}.txt") as app:
            seconds = app.wait_for("live weights") - app.started
        row(f"app, {name}: first text", f"{seconds:.2f} s", "within 3 s", seconds <= 3)
    first, keys, lines = [], [], []
    for _ in seeds:
        with TerminalApp(SHARED / "small/leaves-of-grass.txt", "--steps", 2000) as app:
            first.append(app.wait_for("live weights") - app.started)
            keys += key_delays(app, 20)
            app.type("2The sea is calm, and ")
            app.idle(1)
            for _ in range(3):
                began = time.perf_counter()
                app.type("a \t")
                lines.append(app.wait_for("enter takes it") - began)
                app.idle(0.5)
    row("app, 30 kB from the starter: first text", f"{median(first):.2f} s", "within 3 s", median(first) <= 3)
    row("  key to knob while training, 95th percentile", f"{p95(keys):.0f} ms", "under 50 ms", p95(keys) < 50)
    row(
        "  next lines while training: median, longest",
        f"{median(lines):.2f} s, {max(lines):.2f} s",
        "within 0.3 s",
        median(lines) <= 0.3,
    )
