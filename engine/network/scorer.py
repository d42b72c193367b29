"""How surprised a network is by a text. Every character is scored from what came before it."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy

from charrnn.engine.common.arrays import Floats, Ids
from charrnn.engine.common.slices import Sliced, finish
from charrnn.engine.hardware.threads import in_parallel, shares, single_threaded
from charrnn.engine.network.model import BatchState, Dropout, Network
from charrnn.engine.network.switches import Switches
from charrnn.engine.network.wording import lean_to
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.batches import Batch, Examples, Spans, cut_by_length
from charrnn.engine.text.bulk_contexts import examples_of
from charrnn.engine.text.contexts import NOTHING, REACH
from charrnn.engine.values.form import OwnText
from charrnn.engine.values.settings import LONGEST_NGRAM

_SLICE_FLOPS = 6e8  # on each thread: a few milliseconds
_STREAM_LENGTH, _MOST_STREAMS, _WARM_UP = 4096, 32, 256
_FEWEST_IN_SHARE = 8  # sequences
_SAME_STATE = 1e-4


class Scorer:
    """Reads text with a network that it is lent, in slices of a few milliseconds. Use it `single_threaded`."""

    def __init__(
        self,
        network: Network,
        alphabet: Alphabet,
        threads: int = 1,
        without: Collection[str] = (),
        own: OwnText | None = None,
    ) -> None:
        self.network, self.alphabet = network, alphabet
        self._switches = Switches(network.shape, without)
        self._lean = lean_to(alphabet.symbols, own) if own and self._switches.lookups else None
        self._device = network.table.device
        self._threads = threads if self._device.type == "cpu" else 1
        dense = network.shape.weights - network.table.numel()
        self._slice = min(8192, int(_SLICE_FLOPS / 2 / dense)) if self._device.type == "cpu" else 1 << 14

    def examples(self, batch: Batch) -> Examples:
        """With a lean, each position has one more row: the number of the word that it is in the middle of."""
        examples = examples_of(batch, self.alphabet, self.network.shape)
        if not self._lean:
            return examples
        return examples._replace(rows=np.dstack([examples.rows, self._lean.numbers(batch)]))

    def mean_loss(self, batches: Iterable[Examples]) -> Sliced[float]:
        total, count = 0.0, 0
        for examples in batches:
            losses, _ = yield from self._read(examples)
            scored = losses[examples.scored]
            total, count = total + float(scored.sum(dtype=float)), count + scored.size
        return total / count

    @single_threaded()
    def each_afresh(self, texts: list[Ids], item_end: str) -> list[Floats]:
        """The losses of several texts, each from a fresh state. `item_end` follows each, and is scored too."""
        lengths = np.array([len(text) for text in texts])
        spans = Spans(lengths.cumsum() - lengths, lengths)
        result: list[Floats] = [np.zeros(0)] * len(texts)
        for which, batch in cut_by_length(np.concatenate([*texts, [0]]), spans, self.alphabet, item_end):
            if not batch.scored.size:  # they are all empty
                break
            losses, _ = finish(self._read(self.examples(batch)))
            for column, number in enumerate(which.tolist()):
                result[number] = losses[: lengths[number] + len(item_end), column]
        return result

    def in_order(self, pieces: Iterable[Ids]) -> Iterator[Floats]:
        """The losses of each piece of one text, with the state carried from the first character to the last."""
        context: Ids = np.full(LONGEST_NGRAM, self.alphabet.start)
        state = self.network.blank_state(1)
        for piece in pieces:
            losses: list[Floats] = [np.zeros(0)]
            while len(piece):
                streams = min(_MOST_STREAMS, max(1, len(piece) // _STREAM_LENGTH))
                block, piece = np.split(piece, [streams * _STREAM_LENGTH])
                tokens = np.concatenate([context, block])
                whole = self.examples(Batch(tokens[:, None], np.ones((len(block), 1), bool)))
                block_losses, state = self._side_by_side(_folded(whole, streams), state)
                losses.append(block_losses)
                context = tokens[-REACH:]
            yield np.concatenate(losses)

    @single_threaded()
    def _side_by_side(self, examples: Examples, first: BatchState) -> tuple[Floats, BatchState]:
        """Read a text as several streams at once, which is quicker, with the result of reading it straight through.

        Each stream guesses its starting state from the characters just before it. A stream whose guess
        turns out to differ from the state that the stream before it ended in is read again.
        """
        if examples.targets.shape[1] == 1:
            losses, last = finish(self._read(examples, first))
            return losses[:, 0], last

        def handed_on(ends: BatchState) -> BatchState:
            return tuple(
                torch.cat([start, end[:, :-1]], dim=1) for start, end in zip(first, ends, strict=True)
            )

        starts = handed_on(finish(self._read(examples.part(np.s_[-_WARM_UP:])))[1])
        losses, ends = finish(self._read(examples, starts))
        while True:
            guesses, starts = starts, handed_on(ends)
            gaps = torch.stack([(a - b).abs() / (1 + b.abs()) for a, b in zip(guesses, starts, strict=True)])
            wrong = (gaps.amax(dim=(0, 1, 3)) > _SAME_STATE).nonzero()[:, 0].cpu().numpy()
            if not len(wrong):
                return losses.T.ravel(), tuple(end[:, -1:].contiguous() for end in ends)
            again = self._read(examples.part(sequences=wrong), tuple(part[:, wrong] for part in starts))
            losses[:, wrong], mended = finish(again)
            for end, part in zip(ends, mended, strict=True):
                end[:, wrong] = part

    def _read(self, examples: Examples, state: BatchState | None = None) -> Sliced[tuple[Floats, BatchState]]:
        """The losses, (time, batch), and the last state."""
        length, batch = examples.targets.shape
        parts = shares(batch, min(self._threads, max(1, batch // _FEWEST_IN_SHARE)))
        state = tuple(part.clone() for part in state or self.network.blank_state(batch))
        losses = np.zeros((length, batch), np.float32)
        steps = max(4, self._slice * len(parts) // batch)

        @torch.no_grad()  # never across a yield: it would leave gradients off for the caller
        def read(times: slice, share: slice) -> None:
            some = examples.part(times, share)
            scores, last = self._scores(some, tuple(part[:, share].contiguous() for part in state))
            each = cross_entropy(scores, self._tensor(some.targets).flatten(), reduction="none")
            losses[times, share] = each.view(some.targets.shape).cpu().numpy()
            for part, new in zip(state, last, strict=True):
                part[:, share] = new

        for start in range(0, length, steps):
            in_parallel([partial(read, np.s_[start : start + steps], share) for share in parts])
            yield
        return losses, state

    def _scores(self, examples: Examples, state: BatchState) -> tuple[torch.Tensor, BatchState]:
        """(time × batch, symbols), with only the sources that are on; and the last state."""
        switches, count = self._switches, examples.recalled.size
        rows = self._tensor(switches.rows(examples.rows[..., : len(switches.row_weights)]))
        recalled = self._tensor(np.where(switches.recall, examples.recalled, NOTHING))
        masks = Dropout(
            rows=None if switches.lookups else self._tensor(switches.row_weights).expand(count, -1)
        )
        if switches.memory:
            scores, state, _ = self.network(rows, recalled, state, masks)
        else:  # each character is a sequence of its own, read from zeros
            blank = self.network.blank_state(count)
            scores = self.network(rows.flatten(0, 1)[None], recalled.reshape(1, -1), blank, masks).scores
        if self._lean:
            scores = scores + self._tensor(self._lean.by_number(examples.rows[..., -1].ravel()))
        return scores, state

    def _tensor(self, array: object) -> torch.Tensor:
        return torch.as_tensor(array, device=self._device)


def _folded(examples: Examples, streams: int) -> Examples:
    """One long sequence, cut into `streams` that stand side by side."""

    def fold(array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(streams, -1, *array.shape[2:]).swapaxes(0, 1)

    return Examples(*map(fold, examples))
