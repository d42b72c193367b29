"""The four panes, and the keys that steer the stream."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widget import Widget

from charrnn.engine.common.display import glyph, plural
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, Loading, ModelOpened, StreamChanged, TrainingUpdated
from charrnn.engine.values.saving import whole_lines
from charrnn.engine.values.why import percent
from charrnn.tui.dialogs.prompts import Choose, ask
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.watch import captions
from charrnn.tui.watch.corpus import Corpus
from charrnn.tui.watch.knob import Knob, Switches
from charrnn.tui.watch.training import Training
from charrnn.tui.widgets.heatmap import HeatmapPane
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.text_view import TextView
from charrnn.tui.widgets.view import KNOB, SAVE, View, unbound

_SPEEDS = (2, 5, 15, 30, 60, 120, 300, 1000, 5000)  # characters a second
_LOSS_TITLE = "Loss · held-out is unseen text"


class WatchView(View):
    SAVES = ("text", "page", "model", "heatmap", "losses", "picture")
    BINDINGS = [
        KNOB,
        Binding("space", "send('TogglePause')", "pause", tooltip="Pause or continue the stream"),
        Binding("p", "prime", "prime", tooltip="Edit the prime, the text that it starts from"),
        Binding("o", "app.opener('choose')", "open"),
        Binding("t", "train", "train", tooltip="Pause or continue training, or train more"),
        SAVE,
        Binding("m", "app.switch('memory')", "memory", tooltip="Switch its memory off, or on again"),
        Binding("c", "app.opener('columns')", "columns", show=False, tooltip="Take other parts of a table"),
        Binding(
            "enter",
            "send('Rewind')",
            "rewrite",
            show=False,
            tooltip="Write anew from the cursor, which the arrows move",
        ),
    ]
    PALETTE = [
        unbound("app.switch('lookups')", "look-ups", "Switch its look-ups off, or on again"),
        unbound("app.switch('recall')", "recall", "Switch its recall off, or on again"),
        unbound("send('Restart')", "restart", "Restart the stream with a new seed"),
        unbound("speed", "speed", "Make the stream faster or slower"),
        unbound("send('Step')", "step", "Draw one character at the cursor"),
        unbound("pick", "pick", "Choose the next character, or click its bar"),
        unbound("copy", "copy", "Copy the text"),
        unbound("surprise", "surprise", "Colour the text by surprise, or stop colouring"),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.text, self.heatmap = TextView(state, send), HeatmapPane(state, send)
        self._knob, self._switches = Knob(state), Switches(state)
        self._training, self._corpus = Training(state), Corpus(state)
        self._generator_pane = Pane(
            self.text, Horizontal(self._knob, self._switches), title="Generator", id="generator"
        )
        self._training_pane = Pane(self._training, title=_LOSS_TITLE, id="training")
        self._corpus_pane = Pane(self._corpus, title="Corpus")

    def compose(self) -> ComposeResult:
        yield from (self._generator_pane, self._training_pane, self.heatmap, self._corpus_pane)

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
            self._corpus_pane.caption(*captions.of_corpus(state))
        if any_of(news, StreamChanged):
            self._switches.repaint()
        if any_of(news, ModelOpened, TrainingUpdated) and state.training:
            self._training.repaint()
            self._training_pane.caption(_LOSS_TITLE, captions.training_hint(state.training))
        if state.stream:
            self._generator_pane.caption(captions.title(state), captions.hint(state, state.stream))

    def temperature_changed(self) -> None:
        self._knob.repaint()

    def go_back(self) -> bool:
        self.send(do.DropCursor())
        return False

    def with_contents(self, export: do.Export) -> do.Export:
        return replace(export, texts=(whole_lines(self.state.text),))

    def action_train(self) -> None:
        self.send(do.ToggleTraining(self.state.options))

    def action_prime(self) -> None:
        from charrnn.tui.dialogs.text_box import Edit

        state = self.state
        hint = "How every item starts." if state.is_list else "The text to go on from."
        box = Edit(self, "Prime", hint, state.notes.prime)
        ask(self.app, box, lambda prime: self.send(do.Restart(prime)))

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

    def action_copy(self) -> None:
        text = whole_lines(self.state.text)
        self.copy(text, plural(len(text), "character"))

    def action_surprise(self) -> None:
        self.state.by_surprise = not self.state.by_surprise
        self.text.redraw()
        self.show([])
