"""How surprised a network is by a text. Every character is scored from what came before it."""

import time
from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from charrnn.engine.common.arrays import Floats, Ids
from charrnn.engine.common.settings import LONGEST_NGRAM
from charrnn.engine.common.slices import Sliced, finish
from charrnn.engine.hardware.governor import Governor
from charrnn.engine.hardware.machine import restoring_threads, use_threads
from charrnn.engine.network.model import BatchState, Network
from charrnn.engine.network.ngrams import window_rows
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.batches import Batch, Spans, cut_by_length

_SLICE_FLOPS = 4e8  # a few milliseconds on a CPU
_STREAM_LENGTH, _MOST_STREAMS, _WARM_UP = 4096, 32, 256
_SAME_STATE = 1e-4


class Scorer:
    """Reads text with a network that it is lent, in slices of a few milliseconds."""

    def __init__(self, network: Network, alphabet: Alphabet, governor: Governor | None = None) -> None:
        """Without a `governor`, the thread count is the caller's."""
        self.network, self.alphabet, self._governor = network, alphabet, governor
        self._device = network.table.device
        dense = network.shape.weights - network.table.numel()
        self._slice = min(8192, int(_SLICE_FLOPS / 2 / dense)) if self._device.type == "cpu" else 1 << 14

    def mean_loss(self, batches: Iterable[Batch]) -> Sliced[float]:
        """Yields between slices of work."""
        total, count = 0.0, 0
        for batch in batches:
            losses, _ = yield from self._read(batch.tokens)
            scored = losses[batch.scored]
            total, count = total + float(scored.sum(dtype=float)), count + scored.size
        return total / count

    @restoring_threads()
    def each_afresh(self, texts: list[Ids], item_end: str) -> list[Floats]:
        """The losses of several texts, each from a fresh state. `item_end` follows each, and is scored too."""
        lengths = np.array([len(text) for text in texts])
        spans = Spans(lengths.cumsum() - lengths, lengths)
        result: list[Floats] = [np.zeros(0)] * len(texts)
        for which, batch in cut_by_length(np.concatenate([*texts, [0]]), spans, self.alphabet, item_end):
            losses, _ = finish(self._read(batch.tokens))
            for stream, number in enumerate(which.tolist()):
                result[number] = losses[: lengths[number] + len(item_end), stream]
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
                block_losses, state = self._side_by_side(tokens, streams, state)
                losses.append(block_losses)
                context = tokens[-LONGEST_NGRAM:]
            yield np.concatenate(losses)

    @restoring_threads()
    def _side_by_side(self, text: Ids, streams: int, first: BatchState) -> tuple[Floats, BatchState]:
        """Read a text as several streams at once, which is quicker, with the result of reading it straight through.

        Each stream guesses its starting state from the characters just before it. A stream whose guess
        turns out to differ from the state that the stream before it ended in is read again.
        """
        length = (len(text) - LONGEST_NGRAM) // streams
        tokens = text[np.arange(LONGEST_NGRAM + length)[:, None] + length * np.arange(streams)]
        if streams == 1:
            losses, last = finish(self._read(tokens, first))
            return losses[:, 0], last

        def handed_on(ends: BatchState) -> BatchState:
            return tuple(
                torch.cat([start, end[:, :-1]], dim=1) for start, end in zip(first, ends, strict=True)
            )

        starts = handed_on(finish(self._read(tokens[-LONGEST_NGRAM - _WARM_UP :]))[1])
        losses, ends = finish(self._read(tokens, starts))
        while True:
            guesses, starts = starts, handed_on(ends)
            gaps = torch.stack([(a - b).abs() / (1 + b.abs()) for a, b in zip(guesses, starts, strict=True)])
            wrong = (gaps.amax(dim=(0, 1, 3)) > _SAME_STATE).nonzero()[:, 0].tolist()
            if not wrong:
                return losses.T.ravel(), tuple(end[:, -1:].contiguous() for end in ends)
            losses[:, wrong], mended = finish(
                self._read(tokens[:, wrong], tuple(part[:, wrong] for part in starts))
            )
            for end, part in zip(ends, mended, strict=True):
                end[:, wrong] = part

    def _read(self, tokens: Ids, state: BatchState | None = None) -> Sliced[tuple[Floats, BatchState]]:
        """(context + time, batch) → losses, (time, batch), and the last state."""
        network, streams = self.network, tokens.shape[1]
        state = state or network.blank_state(streams)
        losses = np.zeros((len(tokens) - LONGEST_NGRAM, streams), np.float32)
        steps = max(4, self._slice // streams)
        for start in range(0, len(losses), steps):
            started = time.perf_counter()
            if self._governor:
                use_threads(self._governor.threads)
            part = tokens[start : start + LONGEST_NGRAM + steps]
            rows = torch.from_numpy(window_rows(part, self.alphabet, network.shape)).to(self._device)
            targets = torch.from_numpy(part[LONGEST_NGRAM:].ravel()).to(self._device)
            with torch.no_grad():  # never across a yield: it would leave gradients off for the caller
                scores, state, _ = network(rows, state)
                each = cross_entropy(scores, targets, reduction="none")
            losses[start : start + steps] = each.view(-1, streams).cpu().numpy()
            if self._governor:
                self._governor.observe(time.perf_counter() - started, work=len(targets))
            yield
        return losses, state
