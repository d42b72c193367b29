"""The four panes, and the keys that steer the stream."""

import re
from dataclasses import replace
from uuid import uuid4

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widget import Widget

from charrnn.engine.common.display import glyph, plural
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Loading, ModelOpened, StreamChanged, TrainingUpdated
from charrnn.engine.values.results import MODEL, USER, Piece
from charrnn.engine.values.saving import whole_lines
from charrnn.tui.dialogs.prompts import Ask, Choose, Edit, ask
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.watch import captions
from charrnn.tui.watch.corpus import Corpus
from charrnn.tui.watch.knob import Knob, Switches
from charrnn.tui.watch.training import Training
from charrnn.tui.widgets.clipboard import copy_text
from charrnn.tui.widgets.heatmap import HeatmapPane, percent
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.text_view import TextView
from charrnn.tui.widgets.view import View, unbound

_SPEEDS = (2, 5, 15, 30, 60, 120, 300, 1000, 5000)  # characters a second


class WatchView(View):
    SAVES = ("text", "page", "model", "heatmap", "losses", "states", "picture")
    BINDINGS = [
        Binding("plus", "app.turn(1)", "temperature", key_display="+/-"),
        Binding("space", "pause", "pause", tooltip="Pause or continue the stream"),
        Binding("p", "prime", "prime", tooltip="Edit the prime, the text that it starts from"),
        Binding("o", "app.opener('choose')", "open"),
        Binding("t", "train", "train", tooltip="Pause or continue training, or train more"),
        Binding("s", "screen.save", "save"),
        Binding("m", "app.switch('memory')", "memory", tooltip="Switch its memory off, or on again"),
        Binding(
            "enter",
            "rewind",
            "rewrite",
            show=False,
            tooltip="Write anew from the cursor, which the arrows move",
        ),
    ]
    PALETTE = [
        unbound("app.switch('lookups')", "look-ups", "Switch its look-ups off, or on again"),
        unbound("app.switch('recall')", "recall", "Switch its recall off, or on again"),
        unbound("restart", "restart", "Restart the stream with a new seed"),
        unbound("seed", "seed", "Show the seed, or restart with one of your choice"),
        unbound("speed", "speed", "Make the stream faster or slower"),
        unbound("step", "step", "Draw one character at the cursor"),
        unbound("pick", "pick", "Choose the next character yourself; or click its bar"),
        unbound("write", "write on", "Start a piece with the text up to the cursor"),
        unbound("copy", "copy", "Copy the text"),
        unbound("star", "star", "Star the line at the cursor"),
        unbound("surprise", "surprise", "Colour the text by surprise, or stop colouring"),
        unbound("alphabet", "alphabet", "Give the heatmap a row for each symbol, or each rank"),
        unbound("maximise", "stream only", "Give the stream the whole tab, or share it again"),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.text, self.heatmap = TextView(state, send), HeatmapPane(state, send)
        self._knob, self._switches = Knob(state), Switches(state)
        self._training, self._corpus = Training(state), Corpus(state)
        self._generator_pane = Pane(self.text, Horizontal(self._knob, self._switches), id="generator")
        self._training_pane = Pane(self._training, id="training")

    def compose(self) -> ComposeResult:
        corpus_pane = Pane(self._corpus)
        corpus_pane.caption("Corpus")
        self._generator_pane.caption("Generator")
        self._training_pane.caption("Training loss")
        yield from (self._generator_pane, self._training_pane, self.heatmap, corpus_pane)

    @property
    def focus_target(self) -> Widget:
        return self.text

    def enter(self) -> None:
        self.heatmap.heatmap.ask_for_room()

    def show(self, news: list[Event]) -> None:
        state = self.state
        self.text.show(news)
        self.heatmap.show(news)
        if any_of(news, Loading, ModelOpened):
            self._corpus.repaint()
        if any_of(news, StreamChanged):
            self._switches.repaint()
        if any_of(news, ModelOpened, TrainingUpdated) and state.training:
            self._training.repaint()
            self._training_pane.caption("Training loss", captions.training_hint(state.training))
        if state.stream:
            self._generator_pane.caption(captions.title(state), captions.hint(state, state.stream))

    def temperature_changed(self) -> None:
        self._knob.repaint()

    def go_back(self) -> bool:
        self.send(do.DropCursor())
        return False

    def with_contents(self, export: do.Export) -> do.Export:
        return replace(export, texts=(whole_lines(self.state.text),))

    def action_pause(self) -> None:
        self.send(do.TogglePause())

    def action_train(self) -> None:
        self.send(do.ToggleTraining(self.state.options))

    def action_restart(self) -> None:
        self.send(do.Restart())

    def action_rewind(self) -> None:
        self.send(do.Rewind())

    def action_step(self) -> None:
        self.send(do.Step())

    def action_star(self) -> None:
        self.send(do.Star())

    def action_prime(self) -> None:
        state = self.state
        hint = "How every item starts." if state.is_list else "The text to go on from."
        box = Edit(state, self.send, "Prime", hint, state.notes.prime)
        ask(self.app, box, lambda prime: self.send(do.Restart(prime)))

    def action_seed(self) -> None:
        def given(text: str) -> None:
            if re.fullmatch(r"\s*\d{1,18}\s*", text):
                self.send(do.Restart(seed=int(text)) if self.state.cursor is None else do.Rewind(int(text)))
            else:
                self.app.notify("A seed is a whole number of up to 18 digits.", severity="error")

        hint = "The same weights, prime and seed give the same text. With a cursor, it goes on from there."
        ask(self.app, Ask("Seed", hint, str(self.state.stream.seed) if self.state.stream else ""), given)

    def action_speed(self) -> None:
        now = self.state.controls.speed
        speeds = {each: f"{each:5,} characters a second{' (now)' * (each == now)}" for each in _SPEEDS}
        ask(self.app, Choose("Speed", speeds), lambda speed: self.send(self.state.adjust(speed=speed)))

    def action_pick(self) -> None:
        if predicted := self.state.predicted:
            guesses = predicted.columns[predicted.focus].guesses
            chars = {char: f"{glyph(char)} {percent(probability):>5}" for char, probability in guesses}
            at = len(self.state.text) if predicted.cursor is None else predicted.cursor
            self.send(do.MoveCursor(to=at))  # the stream stops where these odds hold
            ask(self.app, Choose("The next character", chars), lambda char: self.send(do.Pick(char)))

    async def action_write(self) -> None:
        state = self.state
        text = state.text[: state.cursor]
        is_typed = state.stream and state.stream.source == "typed"
        typed = text if is_typed else state.notes.prime if text.startswith(state.notes.prime) else ""
        state.piece_to_open = Piece(uuid4().hex, text, (USER * len(typed)).ljust(len(text), MODEL))
        await self.app.run_action("go('Write', 0)")

    def action_copy(self) -> None:
        text = whole_lines(self.state.text)
        copy_text(self.app, text, plural(len(text), "character"))

    def action_surprise(self) -> None:
        self.state.by_surprise = not self.state.by_surprise
        self.text.redraw()
        self.show([])

    def action_alphabet(self) -> None:
        self.heatmap.heatmap.switch_view()

    def action_maximise(self) -> None:
        self.toggle_class("-stream-only")
