"""The model that is open in the app: its weights, its run if it is training, its corpus and the user's notes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from charrnn.engine.analysis.baseline import counting_loss
from charrnn.engine.common.errors import CharRNNError, Report
from charrnn.engine.common.record import Record
from charrnn.engine.common.settings import Clamp
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.protocol.events import Emit, Kept, Noticed, Opened, Trained
from charrnn.engine.session.marks import Marker
from charrnn.engine.storage import paths as store
from charrnn.engine.storage.model_file import Weights
from charrnn.engine.storage.notes import Notes, change_notes, read_notes
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.batches import Split, stored_split

if TYPE_CHECKING:
    from charrnn.engine.training.saved_run import Training

_PREVIEW = 400


class Workspace:
    def __init__(self, path: Path, record: Record, weights: Weights, emit: Emit) -> None:
        self.path, self.record, self.weights, self._emit = path, record, weights, emit
        self.alphabet = Alphabet(record.alphabet)
        self.training: Training | None = None
        self.running = False  # whether `training` is being ticked
        self.split: Split | None = None
        self.marker = Marker(record.mode == "list")
        self.chores: dict[str, Sliced[None]] = {}  # by name, so that a newer one replaces an older
        self.notes = Notes()

    @property
    def live(self) -> bool:
        return self.training is not None and not self.record.progress.finished

    def stepper(self, clamps: Sequence[Clamp]) -> Stepper:
        return Stepper(self.record, self.weights, self.alphabet, clamps)

    def train_with(self, training: "Training") -> None:
        self.training, self.record, self.running = training, training.record, True
        if self.split is None:
            self._take_split(training.run.split)

    def refresh_weights(self) -> None:
        if self.training:
            self.weights = self.training.run.live_weights() if self.live else self.training.run.best

    def release(self) -> None:
        """Save the run and give up its file. If that fails, the run stays here, paused."""
        self.running = False
        if self.training:
            self.training.pause()
            self.training.flush()
            self.weights = self.training.run.best
            self.training.close()
            self.training = None

    def find_corpus(self, report: Report) -> None:
        """Read an opened model's corpus again, if that needs no download."""
        if (name := self.record.source.path) and not store.needs_download(name):
            self._take_split(stored_split(self.record, report=report))

    def require_split(self) -> Split:
        if self.split is None:
            raise CharRNNError("This model's corpus is not at hand. Type a text of your own instead")
        return self.split

    def add_chore_after_study(self, name: str, chore: Sliced[None]) -> None:
        """For work that needs the corpus indexed. The newest chore goes first."""
        self.chores.pop(name, None)
        self.chores[name] = chore
        if study := self.chores.pop("corpus", None):
            self.chores["corpus"] = study

    def keep_draft(self, text: str) -> None:
        self.change_notes(lambda notes: notes.with_draft(text))

    def change_notes(self, change: Callable[[Notes], Notes] | None) -> None:
        """None only reads them."""
        try:
            self.notes = change_notes(self.record.id, change) if change else read_notes(self.record.id)
        except CharRNNError as error:  # still there to copy or save elsewhere, until the app closes
            self.notes = change(self.notes) if change else self.notes
            self._emit(Noticed(str(error), "error"))
        self._emit(Kept(self.notes.prime, self.notes.drafts, self.notes.starred))

    def card(self) -> Opened:
        record, corpus = self.record, self.split.corpus if self.split else None
        source = record.source
        known = Opened(
            self.path.stem,
            str(self.path),
            source.path,
            record.alphabet,
            record.mode,
            record.shape,
            record.plan,
            source.column,
        )
        if corpus is None:
            return known
        return replace(
            known,
            characters=len(corpus.ids),
            items=len(corpus.items) if corpus.items else None,
            encoding=corpus.encoding,
            preview=self.alphabet.decode(corpus.ids[:_PREVIEW]),
        )

    def status(self) -> Trained:
        record, progress = self.record, self.record.progress
        state: Literal["training", "paused", "finished"]
        state = "training" if self.running else "finished" if progress.finished else "paused"
        return Trained(
            state=state,
            fraction=record.fraction,
            seconds=progress.seconds,
            seconds_left=record.seconds_left,
            steps=progress.steps,
            chars_per_second=record.chars_per_second,
            threads=self.training.run.threads if self.training else record.plan.threads,
            train_loss=progress.train_loss,
            heldout_loss=record.heldout_loss,
            guessing_loss=math.log(len(self.alphabet)),
            counting_loss=record.counting_loss,
            verdict=record.verdict,
            train_curve=tuple(record.train_curve),
            heldout_curve=tuple(record.heldout_curve),
            moments=tuple(record.moments),
        )

    def _take_split(self, split: Split) -> None:
        self.split = split
        self.chores["corpus"] = self._study(split)

    def _study(self, split: Split) -> Sliced[None]:
        if split.holdout and self.record.counting_loss is None:
            self.record.counting_loss = yield from counting_loss(split, self.record.plan.check_size)
        yield from self.marker.learn(split)
