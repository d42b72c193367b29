"""The session's writing side: the stream, the text on show, and the commands that steer and inspect them."""

import secrets
import time
from dataclasses import replace
from itertools import islice
from typing import Literal

from charrnn.engine.analysis import units as neurons
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.settings import DEFAULT_SPEED, Clamp, Sampling
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network import items
from charrnn.engine.network import stepper as sampler
from charrnn.engine.network.transcript import Transcript, within_limit
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Compared, Emit, Flowed, Found, Marked, Noticed, Ranked
from charrnn.engine.session.stream import Stream
from charrnn.engine.session.view import View
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.text.alphabet import END

_HELDOUT_SHOWN = 1500
_COMPARED = 600
_ITEMS = 100
_MARK_EVERY, _HEATMAP_EVERY = 0.4, 0.19  # seconds


class Writing:
    """The knob, the speed and the room on screen outlast a model; `attach` starts the rest afresh."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self.view, self.sampling, self.speed = View(emit), Sampling(), DEFAULT_SPEED
        self._flow: Flowed | None = None
        self._marked: Marked | None = None
        self._heatmap_at = 0.0

    def attach(self, workspace: Workspace) -> None:
        self.workspace, self.paused = workspace, False
        self.clamps: tuple[Clamp, ...] = ()
        self.source: do.TextSource = "generated"
        self._other: Transcript | None = None  # typed or held-out text, while that is on show
        self.view.cursor = self.view.unit = None
        self._mark_at: float | None = 0.0
        prime = workspace.alphabet.fit(workspace.notes.prime)[0]
        self.stream = Stream(workspace.stepper(()), prime, None, workspace.keep_draft)

    @property
    def shown(self) -> Transcript:
        return self.stream.transcript if self._other is None else self._other

    @property
    def flowing(self) -> bool:
        return not self.paused and self._other is None

    def wait(self) -> float | None:
        """Seconds until there is something to do; None for never."""
        if self.flowing:
            return self.stream.wait(self.speed)
        return None if self._mark_at is None else max(0.0, self._mark_at - time.monotonic())

    def tick(self, sparingly: bool = False) -> None:
        """`sparingly` is for while it trains: the heatmap, which costs most to draw, then moves less often."""
        if sparingly and self.flowing and self.stream.wait(self.speed):
            return
        if self.flowing:
            self.stream.advance(self.sampling, self.speed)
        else:
            self.stream.rest()
        weights: Literal["live", "best"] = "live" if self.workspace.live else "best"
        flow = Flowed(
            self.paused, self.speed, self.stream.seed, weights, self.source, self.view.unit, self.clamps
        )
        if flow != self._flow:
            self._flow = flow
            self._emit(flow)
        if self.view.publish_text(self.shown) and self._mark_at is None:
            self._mark_at = time.monotonic() + _MARK_EVERY
        if not sparingly or time.monotonic() > self._heatmap_at:
            self._heatmap_at = time.monotonic() + _HEATMAP_EVERY
            self.view.publish_heatmap(self.shown, self.sampling)
        if self._mark_at is not None and time.monotonic() >= self._mark_at:
            self._mark_at = None
            marked = self.workspace.marker.mark(self.shown.text, self.workspace.notes.starred)
            if marked != self._marked:
                self._marked = marked
                self._emit(marked)

    def mark_again(self) -> None:
        self._mark_at = 0.0

    def take_weights(self, settled: bool) -> None:
        """Write with the workspace's weights from here on. `settled` ones also read the text so far again."""
        stepper = self.stream.transcript.stepper = self.workspace.stepper(self.clamps)
        if settled:
            self.workspace.chores["stream"] = self._read_again(stepper)
        if self._other is not None and (settled or "other" not in self.workspace.chores):
            self.workspace.chores["other"] = self._read_other(self._other.text, self.source)

    def handle(self, command: do.Command) -> None:
        view = self.view
        match command:
            case do.TogglePause():
                self.paused = self.flowing
                self._show_generated()
            case do.Restart(prime, seed):
                self._restart(prime, seed)
            case do.Step():
                self._steer("")
                self.paused = True
                self.stream.step(self.sampling)
            case do.Steer(text, rank):
                guesses = self.shown.column(view.position(self.shown), self.sampling, 9).guesses
                if rank is None or rank < len(guesses):
                    self._steer(self._fit(text) if rank is None else guesses[rank].char)
                    self.paused = rank is not None
            case do.MoveCursor(by, to):
                to = view.position(self.shown) + by if to is None else to
                view.cursor = max(0, min(len(self.shown), to))
                self.paused = self.paused or self._other is None
            case do.DropCursor():
                view.cursor = None
            case do.ShowText(source, text):
                self._show(source, text)
            case do.WatchUnit(unit):
                if unit:
                    sampler.require_unit(self.workspace.record.shape, unit)
                view.unit = unit
            case do.SetClamps(clamps):
                self.workspace.stepper(clamps)  # refuses a unit that is not there
                self.clamps = clamps
                self.take_weights(settled=False)
            case do.SearchUnits():
                self.workspace.chores["search"] = self._search(command)
            case do.Compare(new_seed):
                if new_seed:
                    self._restart(None, None)
                self.workspace.chores["compare"] = self._compare()
            case do.Keep(text):
                self.workspace.keep_draft(text)
            case do.FindItems():
                self.workspace.add_chore_after_study("items", self._find_items())
            case do.Star(item):
                self._star(item or self._item_at_cursor())
        if not isinstance(command, do.MoveCursor):
            self.mark_again()

    def _fit(self, text: str, as_prefix: bool = False) -> str:
        fitted, notice = self.workspace.alphabet.fit(text, as_prefix and self.workspace.record.mode == "list")
        if notice:
            self._emit(Noticed(notice, "warning"))
        return within_limit(fitted)

    def _restart(self, prime: str | None, seed: int | None) -> None:
        fitted = self.stream.prime
        if prime is not None:
            prime = prime.strip(END) if self.workspace.record.mode == "list" else prime  # enter, from habit
            self.workspace.keep_draft(prime)  # first, in case it is refused
            fitted = self._fit(prime, as_prefix=True)
            self.workspace.change_notes(lambda notes: replace(notes, prime=prime))
        self.stream.keep_steered()
        self.stream = Stream(self.stream.transcript.stepper, fitted, seed, self.workspace.keep_draft)
        self.paused = False
        self._show_generated()

    def _steer(self, text: str) -> None:
        position = self.view.position(self.shown)
        if self._other is not None:  # write on from typed or held-out text
            text, position = self._other.text[:position] + text, 0
        self.stream.steer(position, text)
        self._show_generated()

    def _show_generated(self) -> None:
        self.workspace.chores.pop("other", None)
        self.source, self._other, self.view.cursor = "generated", None, None

    def _show(self, source: do.TextSource, text: str) -> None:
        if source == "generated":
            return self._show_generated()
        if source == "typed":
            self.workspace.keep_draft(text)
        elif not (text := self.workspace.require_split().heldout_text(_HELDOUT_SHOWN)):
            raise CharRNNError("This run holds nothing out. Type a text of your own instead")
        self.workspace.chores["other"] = self._read_other(self._fit(text), source)

    def _read_other(self, text: str, source: do.TextSource) -> Sliced[None]:
        transcript = Transcript(self.stream.transcript.stepper)
        yield from transcript.extend(text)
        if self._other is None or self._other.text != text:
            self.view.cursor = 0
        self.source, self._other = source, transcript
        self.mark_again()

    def _read_again(self, stepper: sampler.Stepper) -> Sliced[None]:
        """So that the heatmap, and a rewind, go by the weights that are now in use."""
        old, new = self.stream.transcript, Transcript(stepper)
        new.dropped = old.dropped
        while self.stream.transcript is old and old.stepper is stepper and old.text.startswith(new.text):
            if len(new) == len(old):
                self.stream.transcript = new
                return
            yield from new.extend(old.text[len(new) :])

    def _search(self, command: do.SearchUnits) -> Sliced[None]:
        split = self.workspace.split
        text = split.sample_text(neurons.MOST_READ // 2) if split else self.shown.text
        ranking = yield from neurons.rank_units(self.workspace.stepper(()), text, command.like, command.regex)
        self._emit(Ranked(ranking))

    def _compare(self) -> Sliced[None]:
        now, stream, texts = self.sampling.temperature, self.stream, []
        for temperature in (now / 2, now, now * 1.75) if now else (0.0, 0.5, 1.0):
            text = ""
            pieces = sampler.specimen(
                stream.transcript.stepper, stream.prime, _COMPARED, Sampling(temperature), stream.seed
            )
            while some := "".join(islice(pieces, 64)):
                text += some
                yield
            texts.append((temperature, text))
        self._emit(Compared(tuple(texts), stream.seed))

    def _find_items(self) -> Sliced[None]:
        stream, sampling, known = self.stream, self.sampling, self.workspace.marker.known
        stepper, seed = stream.transcript.stepper, secrets.randbits(32)
        found = yield from items.find_items(stepper, stream.prime, _ITEMS, sampling, seed, known or ())
        note = "" if known else "The list is not at hand, so some of these may be in it."
        if len(found) < _ITEMS:
            note = items.shortfall(len(found), _ITEMS)
        self._emit(Found(tuple(sorted(found, key=str.casefold)), sampling.temperature, note))

    def _star(self, item: str) -> None:
        self.workspace.change_notes(lambda notes: notes.with_star_toggled(item))

    def _item_at_cursor(self) -> str:
        text, position = self.shown.text, self.view.position(self.shown)
        end = text.find(END, position) if END in text[position:] else text.rfind(END)
        item = text[: max(0, end)].rpartition(END)[2].strip()
        if not item:
            raise CharRNNError("There is no whole line here to star. Move the cursor to one")
        return item
