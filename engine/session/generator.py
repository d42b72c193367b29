"""Writing with the open model: the stream, the text on show, and the commands that steer and inspect them."""

import time
from dataclasses import replace

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.network.switches import switches_of
from charrnn.engine.network.transcript import Transcript, within_limit
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Emit, Marked, Noticed, StreamChanged
from charrnn.engine.session.chores import Chores
from charrnn.engine.session.stream import Stream
from charrnn.engine.session.view import View
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.values.order import Order, Switch
from charrnn.engine.values.settings import Clamp, Unit, choose_seed
from charrnn.engine.writing.items import allowed_words

_HELDOUT_SHOWN = 1500  # characters
_MARK_EVERY, _HEATMAP_EVERY = 0.4, 0.19  # seconds
_BRISK = 1500  # characters a second
_CELL_CLAMP = 3  # as far as tanh can tell; a hidden state goes no further than 1


class Generator:
    """Owns the stream, any other text on show, the clamps, and its own long jobs. It only reads the workspace."""

    def __init__(self, workspace: Workspace, controls: do.Controls, emit: Emit) -> None:
        self._workspace, self.controls, self._emit = workspace, controls, emit
        self._notebook = workspace.notebook
        self.view = View(emit)
        self._chores = Chores()
        self._paused = False
        self._is_first_stream = not workspace.live
        self._clamps: tuple[Clamp, ...] = ()
        self._off: set[Switch] = set()
        self._source: do.TextSource = "generated"
        self._other: Transcript | None = None  # typed or held-out text, once that has been read
        self._weights: object = None  # those that the stream is using, once it has begun
        prime = workspace.alphabet.fit(self._notebook.notes.prime, notify=lambda _: None)
        self.stream = Stream(workspace.stepper(), prime, None)
        self._told: StreamChanged | None = None
        self._marked: Marked | None = None
        self._marked_with_index = False
        self._marks_due: float | None = 0.0
        self._heatmap_due = 0.0

    @property
    def streaming(self) -> bool:
        return not (self._paused or self.controls.held) and self._other is None

    @property
    def is_reading(self) -> bool:
        """Whether another text is about to be shown."""
        return "other" in self._chores

    @property
    def shown(self) -> Transcript:
        return self.stream.transcript if self._other is None else self._other

    def wait(self) -> float | None:
        """Seconds until there is something to do; None for never."""
        if self._chores:
            return 0
        if self.streaming:
            return self.stream.wait(self.controls.speed)
        return None if self._marks_due is None else max(0.0, self._marks_due - time.monotonic())

    def work(self) -> None:
        self._chores.work()

    def publish(self, sparingly: bool = False) -> None:
        """Write the characters now due, and tell the screen what has changed.

        `sparingly` is for while it trains: the heatmap, which costs most to draw, then moves less often.
        """
        controls, view = self.controls, self.view
        if self._weights is not self._workspace.weights:
            self._take_weights(settled=not self._workspace.running)
        if not self.streaming:
            self.stream.rest()
        elif sparingly and self.stream.wait(controls.speed):
            return
        else:
            # A trained model starts briskly, so that a large screen is not empty for long.
            is_filling = self._is_first_stream and len(self.shown) < 3 * controls.columns * controls.rows
            self.stream.advance(controls.sampling, _BRISK if is_filling else controls.speed)
        self._publish_settings()
        if view.publish_text(self.shown) and self._marks_due is None:
            self._marks_due = time.monotonic() + _MARK_EVERY
        if not sparingly or time.monotonic() > self._heatmap_due:
            self._heatmap_due = time.monotonic() + _HEATMAP_EVERY
            view.publish_heatmap(self.shown, controls.sampling, controls.columns, controls.rows)
        self._publish_marks()

    def handle(self, command: do.Command) -> None:
        workspace, view, sampling = self._workspace, self.view, self.controls.sampling
        match command:
            case do.TogglePause():
                self._paused = not self._paused and self._other is None
                self._show_generated()
            case do.Restart(prime, seed):
                self._restart(prime, seed)
            case do.Step():
                self._go_back("", pause=True)
                self.stream.step(sampling)
            case do.Rewind():
                self.stream.seed = choose_seed()
                self._go_back("", pause=False)
            case do.Controls():
                before, self.controls = self.controls, command
                if (before.own_words, before.never) != (command.own_words, command.never):
                    self._take_weights(settled=False)
                view.cursor = None if self.streaming else view.cursor
            case do.Pick(char) if char in workspace.alphabet.index:
                self._go_back(char, pause=True)
            case do.MoveCursor(by, to):
                to = view.position(self.shown) + by if to is None else to
                view.cursor = max(0, min(len(self.shown), to))
                self._paused = self._paused or self.streaming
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
            case do.SwitchSource(source):
                self._switch(source)
            case do.CycleClamp() if view.unit:
                self._cycle_clamp(view.unit)
            case do.Keep(text):
                self._notebook.keep_draft(text)
            case do.Star(item):
                self._notebook.change(lambda notes: notes.with_star_toggled(item))
        self._marks_due = 0.0

    def stepper_for(self, order: Order) -> Stepper:
        """With the clamps, the switches and the limits on its words. The words of the `order` are allowed."""
        stepper = self._workspace.stepper(self._clamps).without(self._off)
        try:
            only = allowed_words(self._workspace.own_text(), order) if self.controls.own_words else ()
            return stepper.limited(
                only, [each.strip() for each in self.controls.never.split(",") if each.strip()]
            )
        except CharRNNError as error:
            self._emit(Noticed(f"{error}.", "error"))
            return stepper

    def _publish_settings(self) -> None:
        stepper = self.stream.transcript.stepper
        settings = StreamChanged(
            paused=self._paused,
            weights="live" if self._workspace.live else "best",
            source="generated" if self._other is None else self._source,
            unit=self.view.unit,
            clamps=self._clamps,
            switches=tuple((each, getattr(stepper.switches, each)) for each in switches_of(stepper.shape)),
        )
        if settings != self._told:
            self._told = settings
            self._emit(settings)

    def _publish_marks(self) -> None:
        marker = self._workspace.marker
        is_due = self._marks_due is not None and time.monotonic() >= self._marks_due
        if is_due or marker.ready != self._marked_with_index:
            self._marks_due, self._marked_with_index = None, marker.ready
            marked = marker.mark(self.shown.text)
            if marked != self._marked:
                self._marked = marked
                self._emit(marked)

    def _take_weights(self, settled: bool) -> None:
        """Write with the workspace's weights from here on. `settled` ones also read the text so far again."""
        self._weights = self._workspace.weights
        self.stream.transcript.stepper = self.stepper_for(Order(prefix=self.stream.prime))
        if settled and len(self.stream.transcript):
            self._chores.start("stream", self.stream.read_again())
        if self._other is not None and (settled or "other" not in self._chores):
            self._chores.start("other", self._read_other(self._other.text))

    def _fit(self, text: str, item_end: str = "") -> str:
        def warn(notice: str) -> None:
            self._emit(Noticed(notice, "warning"))

        return within_limit(self._workspace.alphabet.fit(text, warn, item_end))

    def _restart(self, prime: str | None, seed: int | None) -> None:
        fitted, item_end = self.stream.prime, self._workspace.record.item_end
        if prime is not None:
            typed = prime.strip(item_end)  # people press enter after it, from habit
            self._notebook.keep_draft(typed)  # first, in case it is refused
            fitted = self._fit(typed, item_end)
            self._notebook.change(lambda notes: replace(notes, prime=typed))
        self.stream = Stream(self.stream.transcript.stepper, fitted, seed)
        self._paused = self._is_first_stream = False
        self._show_generated()

    def _go_back(self, text: str, pause: bool) -> None:
        position = self.view.position(self.shown)
        if self._other is not None:  # write on from typed or held-out text
            text, position = self._other.text[:position] + text, 0
        self.stream.go_back(position, text)
        self._paused, self._is_first_stream = pause, False
        self._show_generated()

    def _show_generated(self) -> None:
        self._chores.cancel("other")
        self._source, self._other, self.view.cursor = "generated", None, None

    def _toggle_heldout(self) -> None:
        if self._source == "held-out":
            return self._show_generated()
        if not (text := self._workspace.split and self._workspace.split.heldout_text(_HELDOUT_SHOWN)):
            raise CharRNNError("This model has no held-out text at hand. Type a text of your own instead")
        self._show_other(text, "held-out")

    def _show_other(self, text: str, source: do.TextSource, sign: int = 0) -> None:
        self._chores.start("other", self._read_other(self._fit(text), sign))
        self._source = source

    def _read_other(self, text: str, sign: int = 0) -> Sliced[None]:
        """With a `sign`, the cursor goes to where the watched unit acts most."""
        transcript = Transcript(self.stream.transcript.stepper)
        yield from transcript.extend(text)
        if self._other is None or self._other.text != text:
            self.view.cursor = max(0, len(text) - 1) if self._source == "typed" else 0
        if sign:
            self.view.jump_to_strongest(transcript, sign)
        self._other, self._marks_due = transcript, 0.0

    def _cycle_clamp(self, unit: Unit) -> None:
        held_at = next((clamp.value for clamp in self._clamps if clamp.unit == unit), 0)
        others = tuple(clamp for clamp in self._clamps if clamp.unit != unit)
        high = _CELL_CLAMP if unit.state == "cell" else 1
        self._clamps = others if held_at < 0 else (*others, Clamp(unit, -held_at or high))
        self._take_weights(settled=False)

    def _switch(self, source: Switch) -> None:
        """What has been written keeps the odds that it was drawn from. Other text is read again."""
        shape = self._workspace.record.shape
        if source not in switches_of(shape):
            raise CharRNNError(f"This {shape} has only its memory to switch off")
        if source == "recall" and "lookups" in self._off:  # it cannot be on without them
            self._off -= {"lookups", "recall"}
        else:
            self._off ^= {source}
        self._take_weights(settled=False)
