"""The model that is open in the app: its weights, its run if it is training, and its corpus."""

import time
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from charrnn.engine.analysis.baseline import counting_loss
from charrnn.engine.common.arrays import Weights
from charrnn.engine.common.display import plural
from charrnn.engine.common.errors import CharRNNError, Report
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.protocol.events import CorpusFacts, Emit, ModelOpened, Noticed, TrainingUpdated
from charrnn.engine.session.chores import Chores
from charrnn.engine.session.marks import Marker
from charrnn.engine.session.notebook import Notebook
from charrnn.engine.storage import atomic, model_file, paths
from charrnn.engine.storage.model_file import StoredModel
from charrnn.engine.storage.saved_runs import dated_paths, seconds_left_now
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.text.choose_split import stored_split
from charrnn.engine.text.corpus import Corpus
from charrnn.engine.text.split import Split
from charrnn.engine.text.words import distinct_words
from charrnn.engine.values.form import OwnText
from charrnn.engine.values.options import Options
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import Clamp

if TYPE_CHECKING:
    from charrnn.engine.training.autosave import SavedRun

_STATUS_EVERY = 0.5  # seconds
_PREVIEW = 3000  # characters
_FEWEST_ITEMS, _FEWEST_CHARACTERS = 20, 500  # with fewer, a model can only memorise


class Workspace:
    """Owns the open model. While it trains that is a `SavedRun`; at rest it is what the file held."""

    def __init__(self, path: Path, stored: StoredModel, emit: Emit) -> None:
        self.path, self._emit = path, emit
        self._model: StoredModel | SavedRun = stored
        self._running = False
        self.alphabet = Alphabet(stored.record.alphabet)
        self.weights = stored.best  # those to write with: live ones during training, and else the best
        self.split: Split | None = None
        self.marker = Marker()
        self.notebook = Notebook(stored.record.id, emit)
        self._counting_loss = stored.record.counting_loss
        self._own = stored.record.own
        self._chores = Chores()
        self._status_due = self._weights_due = 0.0
        self._followed_save: float | None = None  # while another process trains it: when that last saved

    @property
    def record(self) -> Record:
        return self._model.record

    @property
    def running(self) -> bool:
        return self._running

    @property
    def studying(self) -> bool:
        """Whether the corpus is still being indexed."""
        return bool(self._chores)

    @property
    def holds_run(self) -> bool:
        return self._run is not None

    @property
    def live(self) -> bool:
        return self.holds_run and not self.record.progress.finished

    @property
    def _run(self) -> "SavedRun | None":
        return None if isinstance(self._model, StoredModel) else self._model

    def best(self) -> Weights:
        return self._model.best if isinstance(self._model, StoredModel) else self._model.run.best

    def stepper(self, clamps: Sequence[Clamp] = ()) -> Stepper:
        return Stepper(self.record, self.weights, self.alphabet, clamps)

    def own_text(self) -> OwnText:
        """For its words. A large corpus is not stored with the model, so it is read for them, once."""
        if self._own is None and self.split:
            self._own = OwnText(" ".join(distinct_words(self.split.corpus.pieces())), lean=0)
        if self._own is None:
            raise CharRNNError("Keeping to its own words needs this model's corpus, which is not at hand")
        return self._own

    def train_with(self, run: "SavedRun") -> None:
        self._model, self._running = run, True
        if self.alphabet.symbols != run.record.alphabet:  # a changed corpus has brought new symbols
            self.alphabet, self.weights = Alphabet(run.record.alphabet), run.run.best
        if self.split is run.run.split:
            run.run.note_baseline(self._counting_loss)
        else:
            self._study(run.run.split)

    def resume(self, more: Options, report: Report) -> None:
        """Train what is left of the plan or, after it, as much again as `more` asks."""
        from charrnn.engine.training.start_or_resume import resume_run

        if not self.holds_run and not self.is_stored_at(self.path):
            raise CharRNNError(
                f"{self.path.stem} was deleted. To train on from its weights, first save the model with s"
            )
        run = self._run or resume_run(self.path, self.notify, more, None, report, self.split)
        if run.record.progress.finished:
            run.run.extend(more.seconds, more.steps)
        self.train_with(run)

    def is_stored_at(self, path: Path) -> bool:
        """Whether `path` holds this very run. Its name may since have passed to another."""
        same_file = path.exists() and path.resolve() == self.path.resolve()
        return same_file and self._is_held_by(path)

    def _is_held_by(self, path: Path) -> bool:
        try:
            return model_file.read_record(path).id == self.record.id
        except CharRNNError:
            return False

    def train(self) -> None:
        """One training step, or one slice of a check."""
        if not (self._running and (run := self._run)):
            return
        try:
            run.tick()
        except BaseException:
            self._stop()
            raise
        now = time.monotonic()
        if run.record.progress.finished:
            self.release()
        elif now > self._weights_due:  # often at first, when every step shows
            self._weights_due = now + min(3.0, max(0.2, run.record.progress.seconds / 2))
            self._refresh_weights()
        elif now > self._status_due:
            self._tell_status()

    def follow(self) -> None:
        """Keep up, read-only, with a run that another process is training."""
        if self._followed_save is not None and not self.is_stored_at(self.path):  # renamed, or deleted
            self._followed_save = None
            if moved := next((path for _, path in dated_paths() if self._is_held_by(path)), None):
                self.path, self._followed_save = moved, 0.0
            self.announce()
        is_followed = not self.holds_run and atomic.is_locked(self.path)
        if not (is_followed or self._followed_save is not None) or not self.is_stored_at(self.path):
            self._followed_save = None
            return
        saved_at = self.path.stat().st_mtime
        is_new, self._followed_save = saved_at != self._followed_save, saved_at if is_followed else None
        if is_new and (stored := model_file.read(self.path)).record.alphabet == self.alphabet.symbols:
            self._model, self.weights = stored, stored.best
        self._tell_status()

    def study(self) -> None:
        self._chores.work()

    def pause(self) -> None:
        self._stop()
        if self._run:
            self._run.pause()

    def stop_clock(self) -> None:
        """The time until the next step will not count against the run."""
        if self._run:
            self._run.stop_clock()

    def save(self) -> None:
        if self._run:
            self._run.flush()

    def release(self) -> None:
        """Save the run and give up its file. If that fails, the run stays here, paused."""
        if run := self._run:
            self.pause()
            run.close()
            self._model = StoredModel(run.record, run.run.best, {})
            self._refresh_weights()

    def close(self) -> None:
        """Raises if the run could not be saved in its place."""
        problems = []
        for each in (self._run, self.notebook):
            try:
                if each:
                    each.close()
            except CharRNNError as error:
                problems.append(str(error))
        if problems:
            raise CharRNNError(". ".join(problems))

    def find_corpus(self, report: Report) -> None:
        """Read an opened model's corpus again, if that needs no download."""
        name = self.record.source.path
        if self.split is None and name and not paths.needs_download(name):
            split = stored_split(self.record, report=report)
            for notice in split.corpus.notices:
                self.notify(f"{notice} Training will go on with the new text.")
            self._study(split)

    def notify(self, text: str) -> None:
        self._emit(Noticed(text))

    def announce(self) -> None:
        self._emit(
            ModelOpened(self.path, self._snapshot(), _facts(self.split.corpus) if self.split else None)
        )
        self._tell_status()

    def _stop(self) -> None:
        self._running = False
        self.stop_clock()
        self._refresh_weights()

    def _refresh_weights(self) -> None:
        self.weights = self._run.run.live_weights() if self._run and self.live else self.best()
        self._tell_status()

    def _tell_status(self) -> None:
        self._status_due = time.monotonic() + _STATUS_EVERY
        record = self._snapshot()
        if self._followed_save is not None and not record.progress.paused:
            self._emit(
                TrainingUpdated(record, "training", seconds_left_now(record, self._followed_save), True)
            )
        elif self._running:
            self._emit(TrainingUpdated(record, "training", record.seconds_left))
        else:
            self._emit(
                TrainingUpdated(
                    record, "finished" if record.progress.finished else "paused", record.seconds_left
                )
            )

    def _snapshot(self) -> Record:
        """For the screen's thread: it shares nothing that training changes."""
        record = self.record
        growing = {
            name: copy(getattr(record, name))
            for name in ("progress", "train_curve", "heldout_curve", "moments")
        }
        return replace(record, counting_loss=self._counting_loss, **growing)

    def _study(self, split: Split) -> None:
        self.split, self.marker = split, Marker()
        self._chores.start("corpus", self._index(split))

    def _index(self, split: Split) -> Sliced[None]:
        if split.holdout:
            self._counting_loss = yield from counting_loss(split)
            if self._run:
                self._run.run.note_baseline(self._counting_loss)
            self._tell_status()
        yield from self.marker.learn(split.corpus)


def _facts(corpus: Corpus) -> CorpusFacts:
    return CorpusFacts(
        plural(len(corpus.items), "item") if corpus.items else plural(len(corpus.ids), "character"),
        corpus.own_symbols,
        corpus.encoding,
        corpus.alphabet.decode(corpus.ids[:_PREVIEW]).strip(),
        corpus.steps,
        corpus.mode_is_sure,
        corpus.table if corpus.table.columns or corpus.table.sheets else None,
        len(corpus.items) < _FEWEST_ITEMS if corpus.items else len(corpus.ids) < _FEWEST_CHARACTERS,
    )
