"""A trained model, and the questions that it answers."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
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
from charrnn.engine.analysis.why import explain
from charrnn.engine.api.writer import Writer, log, several
from charrnn.engine.common.arrays import Floats
from charrnn.engine.common.errors import CharRNNError, Notify
from charrnn.engine.common.places import Place, user_path
from charrnn.engine.common.slices import finish
from charrnn.engine.hardware.blas import one_blas_thread
from charrnn.engine.network.transcript import Transcript, within_limit
from charrnn.engine.reading.normalising import normalise, normalised, original_places
from charrnn.engine.sharing.page import write_page
from charrnn.engine.storage import model_file, paths
from charrnn.engine.text.alphabet import name_skipped
from charrnn.engine.text.split import Split
from charrnn.engine.values.results import Copy, Ranking, Saturation, Score
from charrnn.engine.values.settings import Device, Feature, Sampling, Unit
from charrnn.engine.values.why import Why

if TYPE_CHECKING:
    from charrnn.engine.network.model import Network


class Model(Writer):
    """A trained network's best weights. Sampling and predicting do not import PyTorch."""

    def __init__(self, path: Path, notify: Notify = log.warning, device: Device = "auto") -> None:
        super().__init__(path, notify)
        self._device = device
        self._network: Network | None = None  # made when it first scores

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

    def score(
        self, text: str | Iterable[str], per_line: bool = False, *, without: Sequence[str] = ()
    ) -> Score:
        """The loss on a text, or on an open file, which is read a piece at a time."""
        parts = self.score_parts(text, per_line, without=without)
        return sum((score for _, _, score in parts), Score(0, 0.0))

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
        from charrnn.engine.api.scoring import scored_parts, scoring_network  # imports PyTorch

        self._network = self._network or scoring_network(
            self.record, self._weights, self._device, self.notify
        )
        pieces, unknown = normalised([text] if isinstance(text, str) else text), set[str]()
        for part, losses in scored_parts(self._network, self.record, pieces, per_line, without):
            if skipped := len(part) + len(self.record.item_end) - len(losses):
                unknown.update(self.alphabet.unknown(part))
            yield part, losses, Score(len(losses), float(losses.sum(dtype=float)), skipped)
        name_skipped(sorted(unknown), self.notify)

    def paired(self, part: str, losses: Floats) -> list[tuple[str, float]]:
        """A part's losses, each with the character that it belongs to."""
        scored = self.alphabet.decode(self.alphabet.encode(part)) + self.record.item_end
        return list(zip(scored, losses.tolist(), strict=True))

    def why(self, text: str) -> Why:
        """What made it give the last character of `text` the probability that it did."""
        with one_blas_thread():
            return finish(explain(self._stepper(), text, self.notify))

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

    def share(self, path: str | Path, *, force: bool = False, confirm: bool = False) -> None:
        """Write one .html page that runs the model. One that recites its corpus needs `confirm`."""
        export.require_ending(path := user_path(path), (".html", ".htm"))
        if not confirm:
            require_discretion(self.record, self._weights, self._split_if_at_hand())
        write_page(path, force, self.path, self.record, self._weights)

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
        return export.page(transcript, sampling, [*map(Unit.parse, several(unit or ()))])

    def _split_if_at_hand(self) -> Split | None:
        with suppress(CharRNNError):
            return self._split(None) if self.record.is_private else None
        return None


def load(model: str | Path, notify: Notify = log.warning, device: Device = "auto") -> Model:
    """A model file, a saved run or a ready-made model. `device` is where it scores."""
    return Model(paths.find_model(model), notify, device)
