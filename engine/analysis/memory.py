"""How far back a network remembers: what more text gains it, how far its gradient reaches, and what it closes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from charrnn.engine.analysis.pairs import CLOSING_BRACKETS, bracket_pairs, quote_pairs
from charrnn.engine.common.arrays import Floats, Ids, Weights
from charrnn.engine.common.errors import CharRNNError, Report, quiet
from charrnn.engine.common.modes import END
from charrnn.engine.common.slices import Sliced
from charrnn.engine.hardware.threads import single_threaded
from charrnn.engine.network.model import Network
from charrnn.engine.storage import model_file, paths
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.batches import Spans, cut
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.text.choose_split import stored_split
from charrnn.engine.values.memory import Memory
from charrnn.engine.values.options import MOST_COMPARED
from charrnn.engine.values.record import Record

MOST_READ, _FEWEST_READ = 100_000, 200  # characters
_DISTANCES = (1, 2, 4, 8, 16, 32, 64, 128)
_FEWEST_CASES = 10  # for a figure to be given
_PASSAGE = 1024  # characters read straight through, for the closing marks
# Characters read × the layers' weights: for each measure, which is about half a second, and for each slice.
_WORK, _SLICE = 2e10, 5e8
_BATCH = 128


class Subject(NamedTuple):
    path: Path
    record: Record
    weights: Weights
    text: str  # to measure it on


def saved_subjects(models: Sequence[Path], text: str | None = None) -> list[Subject]:
    """Without a `text`, each has its own held-out text."""
    if not 1 <= len(models) <= MOST_COMPARED:
        raise CharRNNError(f"Name from 1 to {MOST_COMPARED} models")
    subjects = []
    for path in models:
        record, weights, _ = model_file.read(path)
        at_hand = record.plan.holdout and record.source.path and not paths.needs_download(record.source.path)
        if text is None and not at_hand:
            raise CharRNNError(f"{path.stem} has no held-out text at hand. Give a text with --text FILE")
        own = stored_split(record).heldout_text(MOST_READ) if text is None else text
        subjects.append(Subject(path, record, weights, own))
    return subjects


def measure(subjects: Sequence[Subject], report: Report = quiet) -> Sliced[tuple[Memory, ...]]:
    """Each is labelled with its network and, if those do not tell them apart, with its name."""
    probes, found = [Probe(each) for each in subjects], []
    are_alike = len({str(each.record.shape) for each in subjects}) < len(subjects)
    for number, ((path, record, _, _), probe) in enumerate(zip(subjects, probes, strict=True)):
        label = f"{path.stem} ({record.shape})" if are_alike else str(record.shape)
        measures = []
        for part, work in enumerate((probe.loss, probe.gradient, probe.closing)):
            report(f"Measuring how far {label} remembers", (number + part / 3) / len(subjects))
            measures.append((yield from work()))
        loss, gradient, closing = measures
        found.append(Memory(str(path), label, loss, gradient, closing, probe.marks))
    return tuple(found)


class Probe:
    """Owns a network and a text. A larger network is tried at fewer places, so that each takes about as long."""

    def __init__(self, subject: Subject) -> None:
        path, record, weights, text = subject
        self._alphabet = Alphabet(record.alphabet)
        self._ids = self._alphabet.encode(text[:MOST_READ])
        places = np.arange(len(self._ids))
        self._starts = np.zeros_like(places)  # for each place, the first that it can see: its item's start
        if record.is_list:
            after_ends = (self._ids == self._alphabet.index[END]) * (places + 1)
            self._starts[1:] = np.maximum.accumulate(after_ends)[:-1]
        self._distances = [n for n in _DISTANCES if (places - self._starts >= n).sum() >= _FEWEST_CASES]
        if len(places) < _FEWEST_READ or not self._distances:
            raise CharRNNError(
                f"Measuring memory needs {_FEWEST_READ} characters that {path.stem} knows. Give a longer text"
            )
        self._sample = np.random.default_rng(0).permutation(places[places > self._starts])
        self._network = Network(record.shape, weights).requires_grad_(False)
        self._cost = max(50_000, record.shape.layer_weights)  # of a character; a tiny network's is in calls
        text = self._alphabet.decode(self._ids)
        pairs = {"brackets": bracket_pairs(text), "quotes": quote_pairs(text)}
        self.marks = max(pairs, key=lambda name: len(pairs[name]))
        self._pairs = np.array(pairs[self.marks], int).reshape(-1, 2)

    def loss(self) -> Sliced[dict[int, float]]:
        """The loss when it starts afresh n characters before the one to guess.

        A long reading costs more, so it is tried at fewer places. Each figure is therefore the one before it,
        plus the change at the places that both tried: which places those are then hardly matters.
        """
        found, mean, before = {}, 0.0, np.zeros(len(self._sample))
        for n in self._distances:
            places = self._sample[: max(32, int(_WORK / self._cost / 20 / n**0.5))][:4000]
            guesses = yield from self._guesses(np.maximum(places - n, self._starts[places]), places)
            losses = -guesses[np.arange(len(places)), self._ids[places]]
            mean += float((losses - before[: len(places)]).mean())
            found[n], before = max(0.0, mean), losses
        return found

    def gradient(self) -> Sliced[dict[int, float]]:
        """How much one character's loss moves with the input n steps back, on average, beside that 1 step back."""
        cost = 3 * self._distances[-1] * self._cost  # of one place, forward and back
        places, batch, parts = self._sample[: max(16, int(_WORK / cost))], max(8, int(2 * _SLICE / cost)), []
        for first in range(0, len(places), batch):
            parts.append(self.gradient_sizes(places[first : first + batch]))
            yield
        sizes = np.ma.masked_invalid(np.vstack(parts)).mean(axis=0).compressed().tolist()
        return {n: size / (sizes[0] or 1) for n, size in zip(self._distances, sizes, strict=False)}

    @single_threaded()
    def gradient_sizes(self, places: Ids) -> Floats:
        """(places, distances), with nan where there is no character so far back."""
        seen = np.minimum(places - self._starts[places], self._distances[-1])
        columns = np.arange(len(places))
        output = self._network(*self._inputs(places - seen, seen + 1), self._network.blank_state(len(places)))
        scores = output.scores.unflatten(0, (-1, len(places)))[seen, columns]
        loss = -scores.log_softmax(dim=1)[columns, self._ids[places]].sum()
        sizes = torch.autograd.grad(loss, output.embedded)[0].double().norm(dim=2).numpy()  # (time, places)
        times = seen[:, None] + 1 - np.array(self._distances)  # time 0 reads the start symbol
        return np.where(times > 0, sizes[times.clip(min=0), columns[:, None]], np.nan)

    def closing(self) -> Sliced[dict[int, float]]:
        """A mark is right if it is the likeliest of the closing brackets that the text uses.

        With only one kind of bracket, or with quotes, it must be the likeliest of all characters.
        """
        opened, closed = self._pairs.T
        starts = np.maximum(closed // _PASSAGE * _PASSAGE, self._starts[closed])
        tried = (opened >= starts) & (closed < _WORK / self._cost)
        opened, closed, starts = opened[tried], closed[tried], starts[tried]
        guesses, marks = (yield from self._guesses(starts, closed)), self._ids[closed]
        rivals = np.intersect1d(marks, self._alphabet.encode(CLOSING_BRACKETS))
        choices = rivals[guesses[:, rivals].argmax(axis=1)] if len(rivals) > 1 else guesses.argmax(axis=1)
        bands = 2 ** np.ceil(np.log2(closed - opened))
        right = {n: (choices == marks)[bands == n] for n in self._distances}
        return {n: float(each.mean()) for n, each in right.items() if len(each) >= _FEWEST_CASES}

    def _guesses(self, starts: Ids, places: Ids) -> Sliced[Floats]:
        """Each symbol's log probability at each place, read afresh from its start: (places, symbols)."""
        firsts, sequence = np.unique(starts, return_inverse=True)  # places that share a start are read once
        times, lengths = places - starts, np.zeros(len(firsts), int)
        np.maximum.at(lengths, sequence, times + 1)
        guesses = np.zeros((len(places), len(self._alphabet)))
        for first in range(0, len(firsts), _BATCH):
            rows, recalled = self._inputs(firsts[first : first + _BATCH], lengths[first : first + _BATCH])
            length, batch = recalled.shape
            state, steps = self._network.blank_state(batch), max(2, int(_SLICE / self._cost / batch))
            for time in range(0, length, steps):
                here = (sequence // _BATCH == first // _BATCH) & (times // steps == time // steps)
                with torch.no_grad(), single_threaded():
                    scores, state, _ = self._network(
                        rows[time : time + steps], recalled[time : time + steps], state
                    )
                    wanted = scores[(times[here] - time) * batch + sequence[here] - first]
                    guesses[here] = wanted.log_softmax(dim=1).numpy()
                yield
        return guesses

    def _inputs(self, starts: Ids, lengths: Ids) -> tuple[Tensor, Tensor]:
        batch = cut(self._ids, Spans(starts, lengths), self._alphabet)
        examples = examples_of(batch, self._alphabet, self._network.shape)
        return torch.from_numpy(examples.rows), torch.from_numpy(examples.recalled)
