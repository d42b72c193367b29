"""A trained model, and the questions that it answers."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from charrnn.corpora.catalogue import READY_MODELS
from charrnn.engine.analysis import export, units
from charrnn.engine.analysis.activations import activations, gate_saturation
from charrnn.engine.analysis.baseline import counting_loss
from charrnn.engine.analysis.copies import CopyIndex, share_copied
from charrnn.engine.analysis.figures import gate_figure
from charrnn.engine.analysis.reciting import require_discretion
from charrnn.engine.common.arrays import Floats
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.common.modes import LONGEST_ITEM
from charrnn.engine.common.places import Place, user_path
from charrnn.engine.common.slices import finish
from charrnn.engine.hardware.blas import one_blas_thread
from charrnn.engine.network.gumbel import write_quickly
from charrnn.engine.network.sampler import probabilities
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.network.transcript import Transcript, within_limit
from charrnn.engine.reading.normalising import normalise, normalised, original_places
from charrnn.engine.storage import model_file, paths
from charrnn.engine.text.alphabet import Alphabet, name_skipped
from charrnn.engine.text.choose_split import stored_split
from charrnn.engine.text.split import Split
from charrnn.engine.values.order import Order
from charrnn.engine.values.results import Copy, Neighbour, Ranking, Saturation, Score
from charrnn.engine.values.settings import (
    DEFAULT_TEMPERATURE,
    Clamp,
    Device,
    Feature,
    Sampling,
    Unit,
    choose_seed,
    require,
)
from charrnn.engine.writing import lines
from charrnn.engine.writing.items import find_items, fitted, shortfall
from charrnn.engine.writing.neighbours import Neighbours

if TYPE_CHECKING:
    from charrnn.engine.api.scoring import TextScorer

_LONGEST_RECORD = 5000
_log = logging.getLogger("charrnn")


class Model:
    """A trained network's best weights. Sampling and predicting do not import PyTorch."""

    def __init__(self, path: Path, notify: Notify = _log.warning, device: Device = "auto") -> None:
        self.path, self.notify, self._device = path, notify, device
        self.record, self._weights, _ = model_file.read(path)
        self.alphabet = Alphabet(self.record.alphabet)
        self._item_end = self.record.rules.item_end

    @property
    def heldout_loss(self) -> float | None:
        return self.record.heldout_loss

    @property
    def format(self) -> int:
        return model_file.read_format(self.path)

    @property
    def credit(self) -> str | None:
        """For a ready-made model, what it was trained on."""
        return next((entry.credit for entry in READY_MODELS.values() if entry.path == self.path), None)

    def sample(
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
    ) -> str:
        """The prime and `length` new characters, or fewer if it writes `stop`."""
        return "".join(
            self.stream(
                prime,
                length,
                temperature=temperature,
                top_k=top_k,
                top_p=top_p,
                seed=seed,
                clamp=clamp,
                without=without,
                stop=stop,
            )
        )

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
    ) -> Iterator[str]:
        """The prime, then each new character as it is drawn."""
        require("--length", length, 0)
        stepper, sampling, prime = (
            self._stepper(clamp, without),
            Sampling(temperature, top_k, top_p),
            self._fit(prime),
        )
        characters = write_quickly(stepper, prime, length, sampling, choose_seed(seed))
        if stop is not None:
            if not stop or self.alphabet.unknown(stop := normalise(stop)):
                raise CharRNNError(f"This model can never write {stop!r}. Choose another --stop")
            characters = lines.until(characters, stop)
        return chain([prime], _on_one_thread(characters))

    def suggest(
        self, text: str, count: int = 5, *, temperature: float = DEFAULT_TEMPERATURE, seed: int | None = None
    ) -> list[str]:
        """Different ways to finish the line or the sentence that `text` ends in."""
        require("--count", count, 1, 1000)
        stepper = self._stepper()
        with one_blas_thread():
            return finish(
                lines.suggest(
                    stepper, lines.state_after(stepper, text), count, Sampling(temperature), choose_seed(seed)
                )
            )

    def items(
        self,
        count: int = 10,
        prime: str = "",
        *,
        new_only: bool = False,
        ends_with: str = "",
        match: str = "",
        min_length: int = 1,
        max_length: int = LONGEST_ITEM,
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
    ) -> list[str]:
        """A list model's items, or a text model's whole records, that start with `prime`.

        With `new_only` or a `min_distance`, items are distinct, well formed and not in the list.
        `length` is the limit for a record.
        """
        require("--count", count, 1, 10**7)
        stepper, sampling, seed = (
            self._stepper(clamp, without),
            Sampling(temperature, top_k, top_p),
            choose_seed(seed),
        )
        order = Order(
            ends_with=ends_with, match=match, min_length=min_length, max_length=max_length,
            min_distance=min_distance or int(new_only), like=like,
        )  # fmt: skip
        if corpus and not order.min_distance:
            raise CharRNNError(
                "--corpus is read only for --new-only and --min-distance. Add one, or leave it out"
            )
        with one_blas_thread():
            if not self._item_end:
                found = self._records(stepper, prime, count, length, order, sampling, seed)
            elif length is None:
                order = fitted(replace(order, prefix=prime), self.alphabet, self.notify)
                neighbours = self._neighbours(corpus) if order.min_distance else None
                found = finish(find_items(stepper, order, count, sampling, seed, neighbours))
            else:
                raise CharRNNError(
                    "This model writes items, so --length does nothing. Use --count or --max-length"
                )
        if len(found) < count:
            self.notify(shortfall(len(found), count))
        return found

    def nearest(self, items: Sequence[str], corpus: Place = None) -> list[Neighbour]:
        """For each item, the nearest one in the model's list."""
        return finish(self._neighbours(corpus).nearest(list(items)))

    def predict(
        self, prime: str = "", temperature: float = 1.0, *, without: Sequence[str] = ()
    ) -> dict[str, float]:
        """Every symbol's probability of coming next, likeliest first."""
        stepper = self._stepper(without=without)
        scores = stepper.scores(stepper.read_text(self._fit(prime)))
        chances = probabilities(scores, Sampling(temperature))
        return {self.record.alphabet[each]: float(chances[each]) for each in (-scores).argsort(kind="stable")}

    def score(
        self, text: str | Iterable[str], per_line: bool = False, *, without: Sequence[str] = ()
    ) -> Score:
        """The loss on a text, or on an open file, which is read a piece at a time."""
        return sum(
            (score for _, _, score in self.score_parts(text, per_line, without=without)), Score(0, 0.0)
        )

    def surprises(
        self, text: str, per_line: bool = False, *, without: Sequence[str] = ()
    ) -> list[tuple[str, float]]:
        """Each scored character and its loss, in nats."""
        parts = self.score_parts(text, per_line, without=without)
        return [pair for part, losses, _ in parts for pair in self.paired(part, losses)]

    def score_parts(
        self, text: str | Iterable[str], per_line: bool = False, *, without: Sequence[str] = ()
    ) -> Iterator[tuple[str, Floats, Score]]:
        """Each line, or each piece of a text read in order, with its characters' losses and its score."""
        return self._scorer.parts(normalised([text] if isinstance(text, str) else text), per_line, without)

    def paired(self, part: str, losses: Floats) -> list[tuple[str, float]]:
        """A part's losses, each with the character that it belongs to."""
        scored = self.alphabet.decode(self.alphabet.encode(part)) + self._item_end
        return list(zip(scored, losses.tolist(), strict=True))

    def counting_loss(self, corpus: Place = None) -> float | None:
        """What counting n-grams achieves on the held-out text: the chart's baseline."""
        if not self.record.plan.holdout:
            return None
        return finish(counting_loss(self._split(corpus)))

    def neurons(
        self,
        text: str | Iterable[str],
        like: Feature | None = None,
        regex: str | None = None,
        *,
        gates: bool = False,
    ) -> Ranking:
        """The units that best track a feature of the text. With `gates`, those are searched too."""
        text = self._start_of(text)
        with one_blas_thread():
            return finish(units.rank_units(self._stepper(), text, like, regex, gates))

    def activations(self, text: str) -> dict[str, Floats]:
        """Every state and gate by name, each (characters, layers, units). Row t is just after reading character t."""
        name_skipped(self.alphabet.unknown(normalise(text)), self.notify)
        with one_blas_thread():
            return finish(activations(self._stepper(), text))

    def gates(
        self, text: str | Iterable[str], output: Place = None, *, force: bool = False
    ) -> tuple[Saturation, ...]:
        """How often each gate is nearly shut or nearly open. `output` is an .svg to plot that in."""
        with one_blas_thread():
            found = finish(gate_saturation(self._stepper(), self._start_of(text)))
        if output:
            export.require_ending(user_path(output), (".svg",))
            export.write_bytes(user_path(output), force, gate_figure(found).encode(), self.path)
        return found

    def copies(self, text: str, corpus: Place = None) -> list[Copy]:
        """The stretches of `text` that are lifted from the corpus."""
        index = CopyIndex(self._split(corpus).corpus)
        finish(index.build())
        places = original_places(text)
        return [
            replace(copy, start=places[copy.start], end=places[copy.end])
            for copy in index.find(normalise(text))
        ]

    @staticmethod
    def share_copied(copies: list[Copy], text: str) -> float:
        return share_copied(copies, len(text))

    def export(
        self,
        path: str | Path,
        *,
        force: bool = False,
        text: str | None = None,
        temperature: float | None = None,
        unit: str | Sequence[str] | None = None,
        confirm: bool = False,
    ) -> None:
        """By the path's ending: the best weights, the losses, a page showing `text`, or its activations.

        A model that recites its corpus is exported only with `confirm`.
        """
        path = user_path(path)
        ending = export.checked_ending(path, text, temperature, unit)
        if ending == paths.SUFFIX:
            if not confirm:
                require_discretion(self.record, self._weights, self._split_if_at_hand())
            return export.write_model(path, force, self.path, self.record, self._weights)
        if ending == ".npz":
            if not text:
                raise CharRNNError("An .npz holds the states for one text. Give it with --text")
            content = export.arrays(self.activations(text))
        elif ending == ".html":
            content = self._page(text, temperature, unit).encode()
        else:
            content = export.loss_history(ending, self.path.stem, self.record).encode()
        export.write_bytes(path, force, content, self.path, *self.record.source.paths)

    def _records(
        self,
        stepper: Stepper,
        prime: str,
        count: int,
        length: int | None,
        order: Order,
        sampling: Sampling,
        seed: int,
    ) -> list[str]:
        if order != Order() or not stepper.opening.endswith(lines.RECORD_END):
            raise CharRNNError(
                "This model writes running text. Use --length or --stop, or train with --mode list"
            )
        require("--length", length, 1)
        return lines.write_records(
            stepper, self._fit(prime), count, length or _LONGEST_RECORD, sampling, seed
        )

    def _neighbours(self, corpus: Place) -> Neighbours:
        if not self._item_end:
            raise CharRNNError("This model writes running text, so it has no list to compare with")
        neighbours = Neighbours()
        finish(neighbours.learn(self._split(corpus).corpus))
        return neighbours

    def _start_of(self, text: str | Iterable[str]) -> str:
        """As much as a search reads."""
        pieces = normalised([text] if isinstance(text, str) else text)
        start = "".join(islice(chain.from_iterable(pieces), units.MOST_READ))
        name_skipped(self.alphabet.unknown(start), self.notify)
        return start

    def _page(self, text: str | None, temperature: float | None, unit: str | Sequence[str] | None) -> str:
        shown = self.alphabet.fit(text, self.notify) if text else self.sample(length=300, seed=0)
        transcript = Transcript(self._stepper())
        finish(transcript.extend(within_limit(shown)))
        sampling = Sampling(1 if temperature is None else temperature)
        return export.page(
            transcript,
            sampling,
            [Unit.parse(each) for each in ([unit] if isinstance(unit, str) else unit or ())],
        )

    def _stepper(self, clamps: Sequence[str] = (), without: Sequence[str] = ()) -> Stepper:
        parsed = [Clamp.parse(each) for each in ([clamps] if isinstance(clamps, str) else clamps)]
        return Stepper(self.record, self._weights, self.alphabet, parsed, without)

    def _fit(self, prime: str) -> str:
        return self.alphabet.fit(prime, self.notify, self._item_end)

    def _split(self, corpus: Place) -> Split:
        if not corpus and paths.needs_download(name := self.record.source.path):
            raise CharRNNError(f"This needs the model's corpus. To download it, add --corpus {name}")
        split = stored_split(self.record, corpus)
        for notice in split.corpus.notices:
            self.notify(f"{notice} Using the new text.")
        return split

    def _split_if_at_hand(self) -> Split | None:
        with suppress(CharRNNError):
            return self._split(None) if self.record.is_private else None
        return None

    @cached_property
    def _scorer(self) -> "TextScorer":
        from charrnn.engine.api.scoring import TextScorer  # imports PyTorch

        return TextScorer(self.record, self._weights, self._device, self.notify)


def load(model: str | Path, notify: Notify = _log.warning, device: Device = "auto") -> Model:
    """A model file, a saved run or a ready-made model. `device` is where it scores."""
    return Model(paths.find_model(model), notify, device)


def _on_one_thread(characters: Iterator[str]) -> Iterator[str]:
    """Drawn in bunches, so that the limit on threads is never left in force for the caller."""
    while True:
        with one_blas_thread():
            some = list(islice(characters, 100))
        if not some:
            return
        yield from some
