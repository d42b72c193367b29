"""Writing with the open model: the stream, the text on show, and the commands that steer and inspect them."""

import time
from dataclasses import replace
from uuid import uuid4

from charrnn.engine.analysis import export
from charrnn.engine.analysis.activations import activations
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import END, ended, whole_lines
from charrnn.engine.common.places import user_path
from charrnn.engine.common.slices import Sliced, finish
from charrnn.engine.network.transcript import Transcript, within_limit
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Emit, Marked, Noticed, StreamChanged
from charrnn.engine.session import questions
from charrnn.engine.session.chores import Chores
from charrnn.engine.session.controls import Controls
from charrnn.engine.session.cowriter import Cowriter
from charrnn.engine.session.stream import Stream
from charrnn.engine.session.view import View
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.storage import paths
from charrnn.engine.values.results import MODEL, USER, Piece
from charrnn.engine.values.settings import Clamp, choose_seed

_HELDOUT_SHOWN = 1500  # characters
_MARK_EVERY, _HEATMAP_EVERY = 0.4, 0.19  # seconds
_CELL_CLAMP = 3  # as far as tanh can tell; a hidden state goes no further than 1


class Generator:
    """Owns the stream, any other text on show, the clamps, and its own long jobs. It only reads the workspace."""

    def __init__(self, workspace: Workspace, controls: Controls, emit: Emit) -> None:
        self._workspace, self._controls, self._emit = workspace, controls, emit
        self._notebook = workspace.notebook
        self._view, self._chores = View(emit), Chores()
        self._paused = False
        self._clamps: tuple[Clamp, ...] = ()
        self._source: do.TextSource = "generated"
        self._other: Transcript | None = None  # typed or held-out text, once that has been read
        self._weights = workspace.weights  # those that the stream is using
        prime = workspace.alphabet.fit(self._notebook.notes.prime, notify=lambda _: None)
        self._stream = Stream(workspace.stepper(), prime, None)
        self._cowriter, self.is_writing = Cowriter(self._notebook, emit), False
        self._told: StreamChanged | None = None
        self._marked: Marked | None = None
        self._marked_with_index = False
        self._marks_due: float | None = 0.0
        self._heatmap_due = 0.0

    @property
    def streaming(self) -> bool:
        return not (self._paused or self.is_writing) and self._other is None

    @property
    def is_awaited(self) -> bool:
        """Whether the user is waiting for an answer, so that training should stand aside."""
        return any(name in self._chores for name in ("items", "gates", "search"))

    @property
    def _shown(self) -> Transcript:
        return self._stream.transcript if self._other is None else self._other

    def wait(self) -> float | None:
        """Seconds until there is something to do; None for never."""
        if self._chores:
            return 0
        if self.streaming:
            return self._stream.wait(self._controls.speed)
        marks = None if self._marks_due is None else max(0.0, self._marks_due - time.monotonic())
        return min((wait for wait in (marks, self._cowriter.wait()) if wait is not None), default=None)

    def work(self) -> None:
        self._chores.work()
        if self._cowriter.wait() == 0:
            self._cowriter.save()

    def publish(self, sparingly: bool = False) -> None:
        """Write the characters now due, and tell the screen what has changed.

        `sparingly` is for while it trains: the heatmap, which costs most to draw, then moves less often.
        """
        controls, view = self._controls, self._view
        if self._weights is not self._workspace.weights:
            self._take_weights(settled=not self._workspace.running)
        if not self.streaming:
            self._stream.rest()
        elif sparingly and self._stream.wait(controls.speed):
            return
        else:
            self._stream.advance(controls.sampling, controls.speed)
        self._publish_settings()
        if view.publish_text(self._shown) and self._marks_due is None:
            self._marks_due = time.monotonic() + _MARK_EVERY
        if not sparingly or time.monotonic() > self._heatmap_due:
            self._heatmap_due = time.monotonic() + _HEATMAP_EVERY
            view.publish_heatmap(self._shown, controls.sampling, controls.columns, controls.rows)
        self._publish_marks()

    def close(self) -> None:
        self._cowriter.save()

    def handle(self, command: do.Command) -> None:
        workspace, view, sampling = self._workspace, self._view, self._controls.sampling
        match command:
            case do.TogglePause():
                self._paused = self.streaming
                self._show_generated()
            case do.Restart(prime, seed):
                self._restart(prime, seed)
            case do.Step():
                self._go_back("", pause=True)
                self._stream.step(sampling)
            case do.Rewind(seed):
                self._stream.seed = choose_seed(seed)
                self._go_back("", pause=False)
            case do.OpenPiece(piece):
                self._cowriter.open(piece or self._piece_to_open())
                self.is_writing = True
            case do.ClosePiece():
                self._cowriter.save()
                self.is_writing = False
            case _ if isinstance(command, do.PieceCommand):
                return self._cowriter.handle(command, self._stream.transcript.stepper, sampling)
            case do.Pick(choice):
                self._pick(choice)
            case do.MoveCursor(by, to):
                to = view.position(self._shown) + by if to is None else to
                view.cursor = max(0, min(len(self._shown), to))
                self._paused = self._paused or self._other is None
                return  # which changes no marks
            case do.DropCursor():
                view.cursor = None
            case do.ShowOwnText(text):
                self._notebook.keep_draft(text)
                self._show_other(text, "typed")
            case do.ToggleHeldout():
                self._toggle_heldout()
            case do.WatchUnit(unit, passage, sign):
                if unit:
                    workspace.record.shape.require_unit(unit)
                view.unit = unit
                if passage:
                    self._show_other(passage, "passage", sign)
                elif unit is None and self._source == "passage":
                    self._show_generated()
            case do.NextUnit(by):
                units = workspace.record.shape.units()
                place = units.index(view.unit) + by if view.unit in units else min(0, by)
                view.unit = units[place % len(units)]
                if not self.streaming:
                    view.jump_to_strongest(self._shown)
            case do.TraceUnits(units):
                self._emit(view.trace(self._shown, units))
            case do.MeasureGates():
                self._chores.start("gates", questions.measure_gates(workspace, self._shown.text, self._emit))
            case do.CycleClamp():
                self._cycle_clamp()
            case do.SearchUnits():
                self._chores.start(
                    "search", questions.search_units(workspace, self._shown.text, command, self._emit)
                )
            case do.CompareTemperatures(new_seed):
                if new_seed:
                    self._restart(None, None)
                job = questions.compare_temperatures(self._stream, sampling.temperature, self._emit)
                self._chores.start("compare", job)
            case do.FindItems(order):
                job = questions.find_items(
                    workspace, self._stream.transcript.stepper, order, sampling, self._emit
                )
                self._chores.start("items", job)
            case do.Keep(text):
                self._notebook.keep_draft(text)
            case do.Star(item):
                starred = item or self._item_at_cursor()
                self._notebook.change(lambda notes: notes.with_star_toggled(starred))
            case do.Export():
                self._export(command)
        self._marks_due = 0.0

    def _publish_settings(self) -> None:
        settings = StreamChanged(
            paused=self._paused,
            speed=self._controls.speed,
            seed=self._stream.seed,
            weights="live" if self._workspace.live else "best",
            source="generated" if self._other is None else self._source,
            unit=self._view.unit,
            clamps=self._clamps,
        )
        if settings != self._told:
            self._told = settings
            self._emit(settings)

    def _publish_marks(self) -> None:
        marker = self._workspace.marker
        is_due = self._marks_due is not None and time.monotonic() >= self._marks_due
        if is_due or marker.ready != self._marked_with_index:
            self._marks_due, self._marked_with_index = None, marker.ready
            marked = marker.mark(self._shown.text, self._notebook.notes.starred)
            if marked != self._marked:
                self._marked = marked
                self._emit(marked)

    def _take_weights(self, settled: bool) -> None:
        """Write with the workspace's weights from here on. `settled` ones also read the text so far again."""
        self._weights = self._workspace.weights
        self._stream.transcript.stepper = self._workspace.stepper(self._clamps)
        if settled:
            self._chores.start("stream", self._stream.read_again())
        if self._other is not None and (settled or "other" not in self._chores):
            self._chores.start("other", self._read_other(self._other.text))

    def _fit(self, text: str, item_end: str = "") -> str:
        def warn(notice: str) -> None:
            self._emit(Noticed(notice, "warning"))

        return within_limit(self._workspace.alphabet.fit(text, warn, item_end))

    def _restart(self, prime: str | None, seed: int | None) -> None:
        fitted, item_end = self._stream.prime, self._workspace.record.rules.item_end
        if prime is not None:
            typed = prime.strip(item_end)  # people press enter after it, from habit
            self._notebook.keep_draft(typed)  # first, in case it is refused
            fitted = self._fit(typed, item_end)
            self._notebook.change(lambda notes: replace(notes, prime=typed))
        self._stream = Stream(self._stream.transcript.stepper, fitted, seed)
        self._paused = False
        self._show_generated()

    def _pick(self, choice: str | int) -> None:
        if isinstance(choice, int):
            column = self._shown.column(self._view.position(self._shown), self._controls.sampling, choice + 1)
            choice = column.guesses[choice].char if choice < len(column.guesses) else ""
        if choice in self._workspace.alphabet.index:
            self._go_back(choice, pause=True)

    def _go_back(self, text: str, pause: bool) -> None:
        position = self._view.position(self._shown)
        if self._other is not None:  # write on from typed or held-out text
            text, position = self._other.text[:position] + text, 0
        self._stream.go_back(position, text)
        self._paused = pause
        self._show_generated()

    def _piece_to_open(self) -> Piece:
        cursor, self._view.cursor = self._view.cursor, None
        if cursor is None and self._notebook.notes.pieces:
            return self._notebook.notes.pieces[-1]
        text = self._stream.prime if cursor is None else self._shown.text[:cursor]
        prime = self._stream.prime if text.startswith(self._stream.prime) else ""
        typed = text if self._source == "typed" else prime
        return Piece(uuid4().hex, text, (USER * len(typed)).ljust(len(text), MODEL))

    def _show_generated(self) -> None:
        self._chores.cancel("other")
        self._source, self._other, self._view.cursor = "generated", None, None

    def _toggle_heldout(self) -> None:
        if self._source == "held-out":
            return self._show_generated()
        if self._workspace.split is None:
            raise CharRNNError("This model's corpus is not at hand. Type a text of your own instead")
        if not (text := self._workspace.split.heldout_text(_HELDOUT_SHOWN)):
            raise CharRNNError("This run holds nothing out. Type a text of your own instead")
        self._show_other(text, "held-out")

    def _show_other(self, text: str, source: do.TextSource, sign: int = 0) -> None:
        self._chores.start("other", self._read_other(self._fit(text), sign))
        self._source = source

    def _read_other(self, text: str, sign: int = 0) -> Sliced[None]:
        """With a `sign`, the cursor goes to where the watched unit acts most."""
        transcript = Transcript(self._stream.transcript.stepper)
        yield from transcript.extend(text)
        if self._other is None or self._other.text != text:
            self._view.cursor = 0
        if sign:
            self._view.jump_to_strongest(transcript, sign)
        self._other, self._marks_due = transcript, 0.0

    def _cycle_clamp(self) -> None:
        unit = self._view.unit
        if unit is None:
            self._emit(Noticed("To clamp a unit, first choose it: i searches, and n flips through them."))
            self._clamps = ()
        else:
            held_at = next((clamp.value for clamp in self._clamps if clamp.unit == unit), 0)
            others = tuple(clamp for clamp in self._clamps if clamp.unit != unit)
            high = _CELL_CLAMP if unit.state == "cell" else 1
            self._clamps = others if held_at < 0 else (*others, Clamp(unit, -held_at or high))
        self._take_weights(settled=False)

    def _item_at_cursor(self) -> str:
        text, position = self._shown.text, self._view.position(self._shown)
        end = text.find(END, position) if END in text[position:] else text.rfind(END)
        item = text[: max(0, end)].rpartition(END)[2].strip()
        if not item:
            raise CharRNNError("There is no whole line here to star. Move the cursor to one")
        return item

    def _export(self, command: do.Export) -> None:
        path, workspace, shown = user_path(command.path), self._workspace, self._shown
        match export.require_ending(path, (".txt", ".md", "", paths.SUFFIX, ".html", ".svg", ".csv", ".npz")):
            case paths.SUFFIX:
                return workspace.export_model(command, path)
            case ".npz":
                content = export.arrays(finish(activations(shown.stepper, shown.text)))
            case ".html":
                content = export.page(shown, self._controls.sampling, self._view.units).encode()
            case _ if self.is_writing:
                content = (command.text or ended(self._cowriter.piece.text)).encode()
            case _:
                content = (command.text or whole_lines(shown.text)).encode()
        workspace.export_bytes(path, command.force, content)
