"""What a model writes, beside what its corpus has. The measures take plain text, so they judge any writer alike."""

import random
import re
import time
from collections import Counter, defaultdict
from statistics import mean, median

from charrnn.engine import load
from tests.bench.common import CORPORA, measure, ours, row, scratch

SHARED = CORPORA.parent
PROSE = ("alice-10k", "modest-proposal", "address-2014", "leaves-of-grass", "blog", "chat")
OTHER_TEXTS = {"shakespeare": 30_000, "war-and-peace": 60_000, "calculus-latex": 30_000}  # characters taken
LABELS = {"tarot": ("Keywords:", "Light:", "Shadow:", "Fortune:"), "recipes": ("Ingredients", "Directions")}
WORD = re.compile(r"[^\W\d_]+")
_LOOP = 200  # characters
_COPY = 32  # characters, as in `copies`


def words(text):
    return WORD.findall(text.lower())


def own_words(samples, corpus):
    """The share of written words of four letters or more that the corpus has. A sample's last word may be cut."""
    own = set(words(corpus))
    written = [word for sample in samples for word in words(sample)[:-1] if len(word) > 3]
    return sum(word in own for word in written) / max(1, len(written))


def foreign_names(samples, corpus):
    """For each 1,000 words: capitalised ones, in the middle of a sentence, that the corpus lacks."""
    own, text = set(words(corpus)), "\n".join(samples)
    names = [word for word in re.findall(r"(?<=[^\W\d_] |, )[^\W\d_]{3,}", text) if word.istitle()]
    return 1000 * sum(name.lower() not in own for name in names) / max(1, len(words(text)))


def loop_in(text):
    """The first piece that is said three times or more running, for 200 characters or more; or None."""
    for period in range(1, len(text) // 3 + 1):
        same = bytes(a == b for a, b in zip(text, text[period:], strict=False))
        if (start := same.find(b"\1" * max(2 * period, _LOOP - period))) >= 0:
            return text[start : start + period]
    return None


def loops(samples):
    return sum(loop_in(sample) is not None for sample in samples)


def copied(samples, corpus):
    """The share of characters in a stretch of 32 or more that the corpus has."""
    stretches = {corpus[start : start + _COPY] for start in range(len(corpus))}
    count = 0
    for sample in samples:
        starts = (
            start for start in range(len(sample) - _COPY + 1) if sample[start : start + _COPY] in stretches
        )
        count += len({place for start in starts for place in range(start, start + _COPY)})
    return count / max(1, sum(map(len, samples)))


def records_in(text):
    return [record.strip("\n") for record in re.split(r"\n\n+", text) if record.strip()]


def is_well_formed(record, labels):
    """A title, then every label once and in order, each with something after it."""
    title, *lines = record.split("\n")
    found = [label for line in lines for label in labels if line.startswith(label)]
    has_title = 3 <= len(title) <= 60 and title[0].isupper() and not title.startswith(labels)
    is_filled = all(part.strip() for part in re.split("|".join(labels), record)[1:])
    return has_title and tuple(found) == labels and is_filled


def good_records(records, corpus, labels, new_titles=False):
    """How many are well formed and new."""
    old = records_in(corpus)
    titles = {record.partition("\n")[0].lower() for record in old} if new_titles else set()
    return sum(
        is_well_formed(record, labels)
        and record not in old
        and record.partition("\n")[0].lower() not in titles
        for record in set(records)
    )


def right_width(samples, width):
    rows = [line for sample in samples for line in sample.split("\n") if line]
    return sum(len(line) == width for line in rows) / max(1, len(rows))


class Markov:
    """The peer: each character is drawn by how often it followed the last `order` in the corpus."""

    def __init__(self, corpus, order):
        self._order, self._following = order, defaultdict(Counter)
        ring = corpus + "\n\n" + corpus[:order]
        for end in range(order, len(ring)):
            self._following[ring[end - order : end]][ring[end]] += 1
        self._opening = (corpus + "\n\n")[-order:]

    def sample(self, length, seed, temperature=0.8):
        rng, text = random.Random(seed), self._opening
        for _ in range(length):
            counts = self._following[text[-self._order :]]
            text += rng.choices(list(counts), [count ** (1 / temperature) for count in counts.values()])[0]
        return text[self._order :]

    def items(self, count, seed):
        return records_in(self.sample(1500 * count, seed))[:count]


def writers(path, seeds):
    """By name, one for each seed: ours, trained with no settings, and the chains."""
    corpus = path.read_text("utf-8")
    return {
        "ours": [load(ours("train", path, "--seed", seed)["model"]) for seed in seeds],
        **{f"Markov {order}": [Markov(corpus, order)] * len(seeds) for order in (3, 5)},
    }


def free_samples(models, count=100):
    return [models[seed % len(models)].sample(length=1500, seed=seed) for seed in range(count)]


def measured(samples, corpus):
    return own_words(samples, corpus), foreign_names(samples, corpus), copied(samples, corpus), loops(samples)


def _text_rows(paths, seeds):
    figures = []
    for path in paths:
        for name, models in writers(path, seeds).items():
            found = measured(free_samples(models), path.read_text("utf-8"))
            row(
                f"{path.stem}, {name}: own words, names, copied, loops",
                "{:.0%}, {:.1f}, {:.1%}, {}".format(*found),
            )
            figures += [found] if name == "ours" else []
    own, names, copies, looped = zip(*figures, strict=True)
    row("mean: the corpus's own words", f"{mean(own):.1%}", "75% or more", mean(own) >= 0.75)
    row("mean: names that the corpus lacks, in 1,000 words", f"{mean(names):.1f}")
    row("mean: copied", f"{mean(copies):.1%}", "10% or less", mean(copies) <= 0.1)
    row("samples that loop, of 100 from each", str(sum(looped)), "none", not any(looped))


def own_text(seeds):
    _text_rows([SHARED / "small" / f"{name}.txt" for name in PROSE], seeds)


def other_text(seeds):
    """Texts that nothing was tuned on. english-ready may have read books like them."""
    for name, size in OTHER_TEXTS.items():
        text = (CORPORA / f"{name}.txt").read_text("utf-8")
        scratch(f"{name}.txt").write_text(text[len(text) // 2 :][:size], "utf-8")
    _text_rows([scratch(f"{name}.txt") for name in OTHER_TEXTS], seeds)


def records(seeds):
    """`--count` holds a record to its labels. A free sample shows what the weights do by themselves."""
    for stem, labels in LABELS.items():
        path = SHARED / "small" / f"{stem}.txt"
        corpus = path.read_text("utf-8")
        for name, models in writers(path, seeds).items():
            good = [
                good_records(model.items(20, seed=seed), corpus, labels, new_titles=stem == "recipes")
                for seed, model in enumerate(models)
            ]
            met = min(good) >= 17 if name == "ours" else None
            row(f"{stem}, {name}: new and well formed, of 20", ", ".join(map(str, good)), "17 or more", met)
            samples = free_samples(models)
            whole = [record for sample in samples for record in records_in(sample)[:-1]]
            share = sum(is_well_formed(record, labels) for record in whole) / max(1, len(whole))
            row(
                "  free samples: well formed, copied, loops",
                f"{share:.0%}, {copied(samples, corpus):.1%}, {loops(samples)}",
            )
    for name, models in writers(SHARED / "inputs/records/levels-40-wide.txt", seeds).items():
        share = right_width(
            [each for seed, model in enumerate(models) for each in model.items(20, seed=seed)], 40
        )
        row(
            f"levels, {name}: rows 40 wide",
            f"{share:.1%}",
            "95% or more",
            share >= 0.95 if name == "ours" else None,
        )


def to_order(seeds):
    for stem, word in (("leaves-of-grass", "night"), ("chat", "today")):
        path = ours("train", SHARED / "small" / f"{stem}.txt")["model"]
        order = ("--count", 30, "--whole", "line", "--ends-with", word, "--own-words", "--new-only")
        seconds = median(measure("sample", path, *order, "--seed", seed)[0] for seed in seeds)
        found = len(ours("sample", path, *order, "--seed", 0)["items"])
        met = seconds < 5 and found == 30
        row(f"{stem}: 30 new lines that end in {word}", f"{found} in {seconds:.1f} s", "under 5 s", met)
        seconds = measure("sample", path, "--count", 30, "--whole", "line", "--match", "^z+q$")[0]
        row("  an order that cannot be met", f"{seconds:.1f} s")
        model, piece, times = load(path), "", []
        for seed in range(10):
            began = time.perf_counter()
            piece += model.suggest(piece, seed=seed)[0]
            times.append(time.perf_counter() - began)
        figures = f"{median(times):.2f} s, {max(times):.2f} s"
        row("  ten rounds of suggestions: median, longest", figures, "within 0.4 s", max(times) <= 0.4)
