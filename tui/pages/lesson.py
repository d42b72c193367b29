"""The `hello` lesson: one tiny network, shown whole, a part at a time."""

from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, LessonUpdated
from charrnn.engine.values.lesson_view import LONGEST_WORD
from charrnn.tui.dialogs.prompts import Ask
from charrnn.tui.pages.lesson_board import Board
from charrnn.tui.pages.lesson_text import steps
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen

_CLOSE_ENOUGH = {True: 2e-3, False: 5e-5}  # to the least possible loss, with and without memory


class LessonPage(Page):
    BINDINGS = [
        Binding("left", "step(-1)", "back", show=False),
        Binding("right", "step(1)", "next", key_display="←→"),
        Binding("up", "example(-1)", show=False),
        Binding("down", "example(1)", show=False),
        Binding("u", "update", "update"),
        Binding("space", "run", "run"),
        Binding("m", "memory", "memory"),
        Binding("d", "draw", "draw"),
        Binding("w", "word", "word"),
        keys.SAVE_PICTURE,
        Binding("r", "reset", "reset"),
        *keys.KNOB,
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.board, self.words = Board(state), Specimen()
        self._shown, self._told = Pane(self.board, id="board"), Pane(self.words, id="words")
        self._step, self._running_on = 0, False

    def compose(self) -> ComposeResult:
        yield from (self._told, self._shown, self.key_bar())

    def on_mount(self) -> None:
        self.send(do.StartLesson())
        self.action_step(0)
        self.temperature_changed()

    def temperature_changed(self) -> None:
        self.board.repaint()

    def show(self, news: list[Event]) -> None:
        if not (any_of(news, LessonUpdated) and (lesson := self.state.lesson)):
            return
        self.action_step(0)
        self._shown.caption(
            f"The {lesson.word} lesson · a plain RNN · memory {'on' if lesson.memory else 'off'}",
            f"updates: {lesson.updates:,} · ↑↓ through the word",
        )
        self._running_on &= lesson.loss > lesson.floor + _CLOSE_ENOUGH[lesson.memory]
        if self._running_on:  # slowly at first, when each update shows
            self.send(do.UpdateLesson(min(150, 1 + lesson.updates // 12)))

    def action_step(self, by: int) -> None:
        every = steps(self.state.lesson)
        self._step = max(0, min(len(every) - 1, self._step + by))
        title, self.board.lit, words = every[self._step]
        self._told.caption(
            f"{self._step + 1} of {len(every)} · {title}", "→ next" if self._step < len(every) - 1 else ""
        )
        self.board.repaint()
        self.words.show(words)

    def action_example(self, by: int) -> None:
        if lesson := self.state.lesson:
            self.board.example = (self.board.example + by) % len(lesson.examples)
            self.board.repaint()

    def action_update(self) -> None:
        self._running_on = False
        self.send(do.UpdateLesson())

    def action_run(self) -> None:
        self._running_on = not self._running_on
        if self._running_on:
            self.send(do.UpdateLesson())

    def action_memory(self) -> None:
        self.action_reset(switch_memory=True)

    def action_reset(self, switch_memory: bool = False, word: str | None = None) -> None:
        self._running_on = False
        if lesson := self.state.lesson:
            self.send(do.StartLesson(word or lesson.word, lesson.memory != switch_memory))

    def action_draw(self) -> None:
        self._running_on = False
        self.action_step(len(steps(None)))
        self.send(do.DrawLesson(self.state.temperature))

    def action_word(self) -> None:
        ask = Ask("Another word", f"2 to {LONGEST_WORD} characters. One with a repeated letter needs memory.")
        self.app.push_screen(ask, lambda word: self.action_reset(word=word) if word else None)
