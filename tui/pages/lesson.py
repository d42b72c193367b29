"""The `hello` lesson: one tiny network, shown whole, a part at a time."""

from textual.app import ComposeResult
from textual.binding import Binding

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Event, LessonUpdated
from charrnn.tui.dialogs.prompts import Ask
from charrnn.tui.pages.lesson_board import Board
from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.specimen import Specimen

# Each step's title, the rows of the board that it lights up, and what it says.
STEPS = (
    (
        "The input",
        "input",
        "The network reads a word one character at a time, and guesses the next: each column is one example. A "
        "character goes in one-hot, as a 1 in its own place and 0 elsewhere. Its code (h is 104, e is 101) would claim "
        "that some letters are bigger than others, or lie between them, and they are not.",
    ),
    (
        "The memory",
        "memory",
        "Three numbers are all it remembers. At each step it mixes the new input with the last memory, and squashes "
        "the result between −1 and 1 with tanh. The same weights do this at every step. Columns that read the same "
        "character still differ here, because different things came before them.",
    ),
    (
        "Scores and probabilities",
        "scores",
        "From the memory it gives every symbol a score. Softmax makes these probabilities: e to the power of each "
        "score, divided by their sum. The underlined one is the target, the character that really comes next. The "
        "weights start out random, so the guesses start out wrong.",
    ),
    (
        "Loss and learning",
        "loss",
        "The loss is −ln of the target's probability: 0 when it is sure and right. An update nudges every weight the "
        "way that lowers the mean loss, traced back through all the steps. Press u for one update: ▲ and ▼ show which "
        "scores rose and fell. Press space to run on.",
    ),
    (
        "Why memory matters",
        "memory",
        "Press m to switch the memory off, then space. Columns that read the same character become identical. In "
        "hello, one l is followed by l and the other by o, so the best it can do is half each, and the mean loss "
        "stops at ln 2 / 2 = 0.3466. Press m again to give the memory back.",
    ),
    (
        "Writing",
        "writing",
        "Press d to draw one character. The scores are divided by the temperature, softmax makes them probabilities, "
        "a random number picks one, and that is fed back as the next input. Try + and −: cold always takes the top "
        "score, and hot takes almost any. Training never uses the temperature.",
    ),
)
_CLOSE_ENOUGH = {True: 2e-3, False: 5e-5}  # to the least possible loss, with and without memory


class LessonPage(Page):
    BINDINGS = [
        Binding("left", "step(-1)", "back", show=False),
        Binding("right", "step(1)", "next", key_display="←→"),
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
        self.board.repaint()
        self._shown.caption(
            f"The {lesson.word} lesson · a plain RNN · memory {'on' if lesson.memory else 'off'}",
            f"updates: {lesson.updates:,} · losses in nats",
        )
        self._running_on &= lesson.loss > lesson.floor + _CLOSE_ENOUGH[lesson.memory]
        if self._running_on:  # slowly at first, when each update shows
            self.send(do.UpdateLesson(min(150, 1 + lesson.updates // 12)))

    def action_step(self, by: int) -> None:
        self._step = max(0, min(len(STEPS) - 1, self._step + by))
        title, self.board.lit, words = STEPS[self._step]
        self._told.caption(
            f"{self._step + 1} of {len(STEPS)} · {title}", "→ next" if self._step < len(STEPS) - 1 else ""
        )
        self.board.repaint()
        self.words.show(words)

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
        self.action_step(len(STEPS))
        self.send(do.DrawLesson(self.state.temperature))

    def action_word(self) -> None:
        ask = Ask("Another word", "2 to 7 characters. One with a repeated letter needs memory.")
        self.app.push_screen(ask, lambda word: self.action_reset(word=word) if word else None)
