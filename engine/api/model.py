"""The Python API, which the commands also use. docs/python.md is its manual."""

import logging
import secrets
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from charrnn.engine.analysis import export
from charrnn.engine.analysis import units as neurons
from charrnn.engine.analysis.baseline import counting_loss
from charrnn.engine.analysis.copies import Copy, CopyIndex
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.options import Options
from charrnn.engine.common.record import Record
from charrnn.engine.common.results import Ranking, Score
from charrnn.engine.common.settings import DEFAULT_TEMPERATURE, Clamp, Feature, Sampling, Unit, require
from charrnn.engine.common.slices import finish
from charrnn.engine.hardware.threads import one_blas_thread, usable_threads
from charrnn.engine.network import stepper as sampler
from charrnn.engine.network.gumbel import probabilities
from charrnn.engine.network.items import find_items, shortfall
from charrnn.engine.network.transcript import Transcript, within_limit
from charrnn.engine.storage import model_file
from charrnn.engine.storage import paths as store
from charrnn.engine.text.alphabet import END, Alphabet, Floats, name_some, normalise
from charrnn.engine.text.batches import Split, stored_split
from charrnn.engine.text.files import normalised, split_lines
from charrnn.engine.text.lists import KnownItems

if TYPE_CHECKING:
    from charrnn.engine.network.scorer import Scorer
    from charrnn.engine.training.saved_run import Training

Notify = Callable[[str], None]
Place = str | Path | None
_log = logging.getLogger("charrnn")


class Model:
    """A trained network's best weights. Sampling and predicting do not import PyTorch."""

    def __init__(self, path: Path, notify: Notify = _log.warning) -> None:
        self.path, self.notify = path, notify
        self.record, self._weights, _ = model_file.read(path)
        self.alphabet = Alphabet(self.record.alphabet)

    @property
    def heldout_loss(self) -> float | None:
        return self.record.heldout_loss

    def sample(self, prime: str = "", length: int = 500, **how: Any) -> str:
        """The prime and `length` new characters. `how` is temperature, top_k, top_p, seed and clamp."""
        with one_blas_thread():
            return "".join(self.stream(prime, length, **how))

    def stream(self, prime: str = "", length: int = 500, **how: Any) -> Iterator[str]:
        """The prime, then each new character as it is drawn."""
        require("--length", length, 0)
        stepper, sampling, seed = self._writer(**how)
        prime = self._fit(prime)
        return chain([prime], sampler.write(stepper, prime, length, sampling, seed))

    def items(
        self, count: int = 10, prime: str = "", *, new_only: bool = False, corpus: Place = None, **how: Any
    ) -> list[str]:
        """Items from a list model that start with `prime`. With `new_only`, distinct and not in the list."""
        if self.record.mode != "list":
            raise CharRNNError("This model writes running text. Use --length, or train with --mode list")
        require("--count", count, 1, 10**7)
        stepper, sampling, seed = self._writer(**how)
        prefix, known = self._fit(prime), KnownItems() if new_only else None
        if known:
            finish(known.learn(self._split(corpus).corpus.ids, self.alphabet))
        with one_blas_thread():
            found = finish(find_items(stepper, prefix, count, sampling, seed, known))
        if len(found) < count:
            self.notify(shortfall(len(found), count))
        return found

    def predict(self, prime: str = "", temperature: float = 1.0) -> dict[str, float]:
        """Every symbol's probability of coming next, likeliest first."""
        stepper = self._stepper()
        scores = stepper.scores(stepper.read_text(self._fit(prime)))
        shares = probabilities(scores, Sampling(temperature))
        return {self.record.alphabet[each]: float(shares[each]) for each in (-scores).argsort(kind="stable")}

    def score(self, text: str | Iterable[str], per_line: bool = False) -> Score:
        """The loss on a text, or on an open file, which is read a piece at a time."""
        return sum((score for _, _, score in self.score_parts(text, per_line)), Score(0, 0.0))

    def surprises(self, text: str, per_line: bool = False) -> list[tuple[str, float]]:
        """Each scored character and its loss, in nats."""
        parts = self.score_parts(text, per_line)
        return [pair for part, losses, _ in parts for pair in self.paired(part, losses)]

    def score_parts(
        self, text: str | Iterable[str], per_line: bool = False
    ) -> Iterator[tuple[str, Floats, Score]]:
        """Each line, or each piece of a text read in order, with its characters' losses and its score."""
        pieces = normalised([text] if isinstance(text, str) else text)
        is_list = self.record.mode == "list"
        unknown: set[str] = set()
        for part, losses in (self._score_lines if per_line or is_list else self._score_pieces)(pieces):
            skipped = len(part) + is_list - len(losses)
            if skipped:
                unknown.update(self.alphabet.unknown(part))
            yield part, losses, Score(len(losses), float(losses.sum(dtype=float)), skipped)
        self._name_skipped(sorted(unknown))

    def paired(self, part: str, losses: Floats) -> list[tuple[str, float]]:
        """A part's losses, each with the character that it belongs to."""
        scored = self.alphabet.decode(self.alphabet.encode(part)) + END * (self.record.mode == "list")
        return list(zip(scored, losses.tolist(), strict=True))

    def counting_loss(self, corpus: Place = None) -> float | None:
        """What counting n-grams achieves on the held-out text: the chart's baseline."""
        if not self.record.plan.holdout:
            return None
        return finish(counting_loss(self._split(corpus), self.record.plan.check_size))

    def neurons(self, text: str, like: Feature | None = None, regex: str | None = None) -> Ranking:
        """The units that best track a feature of the text."""
        text = normalise(text)[: neurons.MOST_READ]
        self._name_skipped(self.alphabet.unknown(text))
        with one_blas_thread():
            return finish(neurons.rank_units(self._stepper(), text, like, regex))

    def copies(self, text: str, corpus: Place = None) -> list[Copy]:
        """The stretches of `text` that are lifted from the training text."""
        index = CopyIndex(self._split(corpus))
        finish(index.build())
        return index.find(normalise(text))

    def export(
        self,
        path: str | Path,
        *,
        force: bool = False,
        text: str | None = None,
        temperature: float = 1.0,
        unit: str | None = None,
    ) -> None:
        """By the path's ending: the best weights, the loss history, or a page showing `text`."""
        path = store.user_path(path)
        if path.suffix.lower() not in export.ENDINGS:
            raise CharRNNError(
                f"Cannot tell what to write to {path}. End its name in {', '.join(export.ENDINGS)}"
            )

        def page() -> str:
            shown = self._fit(text, as_prefix=False) if text else self.sample(length=300, seed=0)
            transcript = Transcript(self._stepper())
            finish(transcript.extend(within_limit(shown)))
            return export.page(transcript, Sampling(temperature), Unit.parse(unit) if unit else None)

        export.write(path, force, self.path, self.record, self._weights, page)

    def _writer(
        self,
        temperature: float = DEFAULT_TEMPERATURE,
        top_k: int | None = None,
        top_p: float | None = None,
        seed: int | None = None,
        clamp: Sequence[str] = (),
    ) -> tuple[sampler.Stepper, Sampling, int]:
        require("--seed", seed, 0)
        seed = secrets.randbelow(2**32) if seed is None else seed
        return self._stepper(clamp), Sampling(temperature, top_k, top_p), seed

    def _stepper(self, clamps: Sequence[str] = ()) -> sampler.Stepper:
        parsed = [Clamp.parse(each) for each in ([clamps] if isinstance(clamps, str) else clamps)]
        return sampler.Stepper(self.record, self._weights, self.alphabet, parsed)

    def _fit(self, prime: str, as_prefix: bool = True) -> str:
        prime, notice = self.alphabet.fit(prime, as_prefix and self.record.mode == "list")
        if notice:
            self.notify(notice)
        return prime

    def _split(self, corpus: Place) -> Split:
        if not corpus and store.needs_download(name := self.record.source.path):
            raise CharRNNError(f"This needs the model's corpus. To download it, add --corpus {name}")
        return stored_split(self.record, corpus)

    def _name_skipped(self, unknown: Sequence[str]) -> None:
        if unknown:
            self.notify(f"Not in the model's alphabet: skipped {name_some(unknown)}.")

    @cached_property
    def _scorer(self) -> "Scorer":
        from charrnn.engine.hardware.governor import Governor
        from charrnn.engine.hardware.machine import choose_device, prepare
        from charrnn.engine.network.model import Network
        from charrnn.engine.network.scorer import Scorer

        prepare()
        network = Network(self.record.shape, self._weights).to(choose_device("auto"))
        return Scorer(network, self.alphabet, Governor(usable_threads(), first=1))

    def _score_pieces(self, pieces: Iterable[str]) -> Iterator[tuple[str, Floats]]:
        texts, again = tee(pieces)
        return zip(texts, self._scorer.in_order(map(self.alphabet.encode, again)), strict=True)

    def _score_lines(self, pieces: Iterable[str]) -> Iterator[tuple[str, Floats]]:
        is_list = self.record.mode == "list"
        lines = filter(None, map(str.strip, split_lines(pieces))) if is_list else split_lines(pieces)
        while some := list(islice(lines, 4096)):
            losses = self._scorer.each_afresh([*map(self.alphabet.encode, some)], is_list)
            yield from zip(some, losses, strict=True)


def load(model: str | Path, notify: Notify = _log.warning) -> Model:
    """A model file, a saved run or a ready-made model."""
    return Model(store.find_model(model), notify)


def train(
    corpus: str | Path,
    output: Place = None,
    *,
    force: bool = False,
    parent: Place = None,
    watch: Callable[[Record], None] | None = None,
    notify: Notify = _log.info,
    **options: Any,
) -> Model:
    """Train on a file, a folder or a catalogue name. `options` are the `train` command's flags."""
    from charrnn.engine.training import foreground as jobs

    return _drive(jobs.begin(corpus, Options(**options), output, force, parent), notify, watch)


def resume(
    model: str | Path,
    *,
    time: Any = None,
    steps: int | None = None,
    corpus: Place = None,
    watch: Callable[[Record], None] | None = None,
    notify: Notify = _log.info,
) -> Model:
    """Finish what was planned or, given a time or steps, train that much more."""
    from charrnn.engine.training import foreground as jobs

    return _drive(jobs.go_on(model, Options(time=time, steps=steps), corpus), notify, watch)


def runs() -> list[str]:
    """The names of the saved runs, newest first."""
    return [path.stem for _, path in store.saved_runs()]


def rename(run: str, new_name: str) -> None:
    store.rename_run(run, new_name)


def delete(run: str) -> None:
    store.delete_run(run)


def _drive(job: "Training", notify: Notify, watch: Callable[[Record], None] | None) -> Model:
    from charrnn.engine.training import foreground as jobs

    if stopped_by := jobs.drive(job, notify, watch):
        signal.raise_signal(stopped_by)  # now that the run is saved, it does what it would have done
    return Model(job.path)
