"""The half of `Model` that writes."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import chain, islice
from pathlib import Path
from typing import ParamSpec

from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.common.places import Place
from charrnn.engine.common.slices import finish
from charrnn.engine.hardware.blas import one_blas_thread
from charrnn.engine.network.sampler import probabilities, write
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.reading.normalising import normalise
from charrnn.engine.storage import model_file, paths
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.choose_split import stored_split
from charrnn.engine.text.split import Split
from charrnn.engine.values.form import Whole
from charrnn.engine.values.order import ANY_LENGTH, Order
from charrnn.engine.values.results import Neighbour
from charrnn.engine.values.settings import DEFAULT_TEMPERATURE, Clamp, Sampling, choose_seed, require
from charrnn.engine.writing import lines
from charrnn.engine.writing.frames import frame_for
from charrnn.engine.writing.items import allowed_words, find_items, fitted, shortfall
from charrnn.engine.writing.neighbours import Neighbours

log = logging.getLogger("charrnn")
P = ParamSpec("P")


def _joined(stream: Callable[P, Iterator[str]]) -> Callable[P, str]:
    return wraps(stream)(lambda *arguments, **keywords: "".join(stream(*arguments, **keywords)))


class Writer:
    """Owns a model's record and best weights. Nothing here imports PyTorch."""

    def __init__(self, path: Path, notify: Notify = log.warning) -> None:
        self.path, self.notify = path, notify
        self.record, self._weights, _ = model_file.read(path)
        self.alphabet = Alphabet(self.record.alphabet)

    def stream(
        self,
        prime: str = "",
        length: int = 500,
        *,
        temperature: float = DEFAULT_TEMPERATURE,
        top_k: int | None = None,
        top_p: float | None = None,
        seed: int | None = None,
        clamp: Sequence[str] = (),
        without: Sequence[str] = (),
        stop: str | None = None,
        own_words: bool = False,
        never: Sequence[str] = (),
        corpus: Place = None,
    ) -> Iterator[str]:
        """The prime and `length` new characters, or fewer if it writes `stop`. `stream` gives each as it is drawn."""
        require("--length", length, 0)
        _require_use_for(corpus, own_words)
        sampling = Sampling(temperature, top_k, top_p)
        prime = self.alphabet.fit(prime, self.notify, self.record.item_end)
        order = Order(prefix=prime[-ANY_LENGTH:])
        stepper = self._limited(self._stepper(clamp, without), own_words, never, corpus, order)
        characters = write(stepper, prime, length, sampling, choose_seed(seed))
        if stepper.limits:
            characters = lines.within_limits(characters, prime, stepper.limits)
        if stop is not None:
            if not stop or self.alphabet.unknown(stop := normalise(stop)):
                raise CharRNNError(f"This model can never write {stop!r}. Choose another --stop")
            characters = lines.until(characters, stop, self.notify)
        return chain([prime], _on_one_thread(characters))

    sample = _joined(stream)

    def suggest(
        self,
        text: str,
        count: int = 5,
        *,
        temperature: float = DEFAULT_TEMPERATURE,
        seed: int | None = None,
        own_words: bool = False,
        never: Sequence[str] = (),
    ) -> list[str]:
        """Different, new ways to finish the line or the sentence that `text` ends in."""
        require("--count", count, 1, 1000)
        stepper = self._limited(self._stepper(), own_words, never, None, Order(prefix=text[-ANY_LENGTH:]))
        with one_blas_thread():
            return finish(lines.suggest(stepper, text, count, Sampling(temperature), choose_seed(seed)))

    def items(
        self,
        count: int = 10,
        prime: str = "",
        *,
        whole: Whole | None = None,
        new_only: bool = False,
        ends_with: str = "",
        match: str = "",
        min_length: int = 1,
        max_length: int = ANY_LENGTH,
        min_distance: int = 0,
        like: str = "",
        length: int | None = None,
        corpus: Place = None,
        temperature: float = DEFAULT_TEMPERATURE,
        top_k: int | None = None,
        top_p: float | None = None,
        seed: int | None = None,
        clamp: Sequence[str] = (),
        without: Sequence[str] = (),
        own_words: bool = False,
        never: Sequence[str] = (),
    ) -> list[str]:
        """A list model's items, or a text model's whole lines, sentences or records, that start with `prime`.

        With `new_only` or a `min_distance`, none is in the corpus, and a list's are distinct and well formed.
        For a text, `length` is another name for `max_length`.
        """
        require("--count", count, 1, 10**7)
        require("--length", length, 1)
        if length and self.record.is_list:
            raise CharRNNError("For a list, --length does nothing. Use --count or --max-length")
        stepper, sampling = self._stepper(clamp, without), Sampling(temperature, top_k, top_p)
        order = Order(
            whole=whole or stepper.form.whole, prefix=prime, ends_with=ends_with, match=match, like=like,
            min_length=min_length, max_length=min(max_length, length or max_length),
            min_distance=min_distance or int(new_only),
        )  # fmt: skip
        _require_use_for(corpus, own_words or bool(order.min_distance))
        order = fitted(order, self.alphabet, self.notify)
        stepper = self._limited(stepper, own_words, never, corpus, order)
        neighbours = self._neighbours(corpus, whole) if order.min_distance else None
        with one_blas_thread():
            found = finish(find_items(stepper, order, count, sampling, choose_seed(seed), neighbours))
        if len(found) < count:
            self.notify(shortfall(len(found), count))
        return found

    def separator(self, whole: Whole | None = None) -> str:
        """What stands between such `items`, in the corpus and in print."""
        form = self.record.form or self._stepper().form
        return form.gap if (whole or form.whole) == "record" else "\n"

    def nearest(
        self, items: Sequence[str], corpus: Place = None, whole: Whole | None = None
    ) -> list[Neighbour]:
        """For each item, the nearest one in the model's corpus."""
        return finish(self._neighbours(corpus, whole).nearest(list(items)))

    def predict(
        self, prime: str = "", temperature: float = 1.0, *, without: Sequence[str] = ()
    ) -> dict[str, float]:
        """Every symbol's probability of coming next, likeliest first."""
        stepper = self._stepper(without=without)
        prime = self.alphabet.fit(prime, self.notify, self.record.item_end)
        scores = stepper.scores(stepper.read_text(prime))
        chances = probabilities(scores, Sampling(temperature))
        return {self.record.alphabet[each]: float(chances[each]) for each in (-scores).argsort(kind="stable")}

    def _stepper(self, clamps: Sequence[str] = (), without: Sequence[str] = ()) -> Stepper:
        parsed = [*map(Clamp.parse, several(clamps))]
        return Stepper(self.record, self._weights, self.alphabet, parsed, without)

    def _limited(
        self, stepper: Stepper, own_words: bool, never: Sequence[str], corpus: Place, order: Order
    ) -> Stepper:
        """The corpus is read only if it is named, or the model keeps none of its words."""
        if not own_words:
            return stepper.limited(never=several(never))
        source = self.record.own if self.record.own and not corpus else self._split(corpus).corpus
        return stepper.limited(allowed_words(source, order), several(never))

    def _neighbours(self, corpus: Place, whole: Whole | None) -> Neighbours:
        neighbours = Neighbours()
        frame = None if self.record.is_list else frame_for(self._stepper(), whole)
        finish(neighbours.learn(self._split(corpus).corpus, frame))
        return neighbours

    def _split(self, corpus: Place) -> Split:
        if not corpus and paths.needs_download(name := self.record.source.path):
            raise CharRNNError(f"This needs the model's corpus. To download it, add --corpus {name}")
        split = stored_split(self.record, corpus)
        for notice in split.corpus.notices:
            self.notify(f"{notice} Using the new text.")
        return split


def several(values: Sequence[str]) -> Sequence[str]:
    return [values] if isinstance(values, str) else values


def _require_use_for(corpus: Place, is_read: bool) -> None:
    if corpus and not is_read:
        raise CharRNNError(
            "--corpus is read only for --new-only, --min-distance or --own-words. Add one, or leave it out"
        )


def _on_one_thread(characters: Iterator[str]) -> Iterator[str]:
    """Drawn in bunches, so that the limit on threads is never left in force for the caller."""
    while True:
        with one_blas_thread():
            some = list(islice(characters, 100))
        if not some:
            return
        yield from some
