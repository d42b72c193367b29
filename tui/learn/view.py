"""The lesson: tiny networks, shown whole, a part at a time."""

from collections.abc import Iterator, Mapping
from itertools import accumulate, chain

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from charrnn.engine.common.display import plural
from charrnn.engine.protocol import lesson as do
from charrnn.engine.protocol.events import Event
from charrnn.engine.values.lesson_view import LONGEST_WORD, GapView, WordView
from charrnn.tui.dialogs.prompts import Ask
from charrnn.tui.learn.gap_board import GapBoard
from charrnn.tui.learn.steps import Step, gap_steps, word_steps
from charrnn.tui.learn.word_boards import Examples, WorkedStep, Writing
from charrnn.tui.state import AppState, Send
from charrnn.tui.widgets.painted import Line, Painted
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.plot import Curve, plot
from charrnn.tui.widgets.view import View
from charrnn.tui.widgets.wrapping import Wrapped

_WORD_STEPS, _STEPS = 7, 10  # the first chapter's, of which the last is writing, and all
_SHORTEST_GAP, _LONGEST_GAP = 4, 24


class Guide(Painted):
    """The present step's words. Given room, every step's title too, and then the words of the nearest steps."""

    steps: tuple[Step, ...] = ()
    present = 0

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, has_titles = self.palette, height >= 2 * len(self.steps)
        words = [Wrapped(width - 1, step.words).lines() + [""] * has_titles for step in self.steps]
        nearest = sorted(range(len(words)), key=lambda number: abs(number - self.present))
        needed = accumulate((len(words[number]) for number in nearest), initial=len(words))
        told = nearest[: max(1, sum(rows <= height for rows in needed) - 1)]
        for number, step in enumerate(self.steps):
            title_style = styles.heading if number == self.present else styles.primary
            style = styles.text if number == self.present else styles.muted
            if has_titles:
                yield [Segment(f"{number + 1} · {step.title}", title_style)]
            if number in told:
                yield from ([Segment(line, style)] for line in words[number])


class Losses(Painted):
    curves: Mapping[str, list[tuple[int, float]]] = {}  # by name: updates, and the loss after them

    def paint(self, width: int, height: int) -> Iterator[Line]:
        points = [(10, 0.7), *chain(*self.curves.values())]
        last, top = max(x for x, _ in points), max(y for _, y in points)
        styles = self.palette.series
        curves = map(Curve, ([(x / last, y) for x, y in curve] for curve in self.curves.values()), styles)
        yield [Segment(f"   █ {name}", style) for name, style in zip(self.curves, styles, strict=False)]
        x_labels = {0.0: "0", 1.0: f"{last:,} updates"}
        yield from plot(self.palette, width, height - 1, list(curves), 0, top, x_labels)


class LearnView(View):
    TITLE = "The lesson"
    BINDINGS = [
        Binding("left", "step(-1)", "back", show=False, tooltip="Go back a step"),
        Binding("right", "step(1)", "step", key_display="←→", tooltip="Go on to the next step"),
        Binding("up", "move(-1)", "earlier", show=False, tooltip="An earlier character, or a longer gap"),
        Binding("down", "move(1)", "later", show=False, tooltip="A later character, or a shorter gap"),
        Binding("space", "run", "run", tooltip="Keep updating the weights, or pause"),
        Binding("u", "update", "once", tooltip="Update the weights once"),
        Binding("m", "memory", "memory", tooltip="Start the word again with the memory off, or on"),
        Binding("d", "draw", "draw", tooltip="Draw the word's next character"),
        Binding("e", "word", "word", tooltip="Type another word to learn"),
        Binding("r", "reset", "reset", tooltip="Start again, untrained"),
    ]
    DEFAULT_CSS = """
    LearnView Painted { height: 1fr; }
    LearnView #told { height: 6; }
    LearnView.-beside { layout: horizontal; #told { width: 40; height: 1fr; } }
    """

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self._word: WordView | None = None
        self._gap: GapView | None = None
        self._step = self._example = 0
        self._gap_length = _LONGEST_GAP
        self._running_on = False
        self._word_boards = {"examples": Examples(), "step": WorkedStep(), "writing": Writing()}
        self._gap_boards = {"rnn": GapBoard(), "lstm": GapBoard()}
        self._guide, self._losses = Guide(), Losses()
        boards = self._word_boards | self._gap_boards | {"losses": self._losses}
        self._told, self._panes = Pane(self._guide, id="told"), {name: Pane(boards[name]) for name in boards}
        self._pair = Horizontal(self._panes["step"], self._panes["writing"])

    def compose(self) -> ComposeResult:
        panes = self._panes
        yield self._told
        yield Vertical(panes["examples"], self._pair, panes["rnn"], panes["lstm"], panes["losses"])

    def on_mount(self) -> None:
        self._told.caption("Starting PyTorch…")
        self.send(do.StartGap(_LONGEST_GAP))
        self.send(do.StartWord())

    def on_resize(self) -> None:
        self._redraw()

    def enter(self) -> None:
        self._redraw()  # the knob may have turned meanwhile

    def leave(self) -> None:
        self._running_on = False

    def temperature_changed(self) -> None:
        self._redraw()

    def show(self, news: list[Event]) -> None:
        for lesson in (event.lesson for event in news if isinstance(event, do.LessonUpdated)):
            if isinstance(lesson, WordView):
                self._word = lesson
            else:
                self._gap = lesson
            self._running_on &= not lesson.is_done
            if self._running_on:  # slowly at first, when each update shows
                times = 1 if self._is_gap else min(60, 1 + lesson.updates // 12)
                self.send(do.UpdateLesson(self._is_gap, times))
            self._redraw()

    @property
    def _is_gap(self) -> bool:
        return self._step >= _WORD_STEPS

    def _redraw(self) -> None:
        word, gap, panes = self._word, self._gap, self._panes
        steps = (*word_steps(word), *gap_steps(gap)) if word and gap else ()
        self._arrange(steps[self._step].lit if steps else "")
        if not (word and gap):
            return
        title, lit, _ = steps[self._step]
        self._guide.steps, self._guide.present = steps, self._step
        self._example %= len(word.examples)
        for board in self._word_boards.values():
            board.lesson, board.lit, board.example = word, lit, self._example
            board.temperature = self.state.temperature
        updates = plural((gap if self._is_gap else word).updates, "update")
        for name, network, learner in (("rnn", "Plain RNN", gap.rnn), ("lstm", "LSTM", gap.lstm)):
            shown = self._gap_boards[name]
            shown.learner, shown.letters, shown.lit = learner, gap.letters, lit
            closes = f"{network} · closes {learner.right:.0%} rightly"
            panes[name].caption(closes, f"{updates} · ↑↓ gap of {len(gap.letters)}")
        races = {"plain RNN": list(enumerate(gap.rnn.losses, 1)), "LSTM": list(enumerate(gap.lstm.losses, 1))}
        self._losses.curves = races if self._is_gap else {"mean": list(word.curve)}
        network = f"The {word.word} lesson · a plain RNN · memory {'on' if word.memory else 'off'}"
        onward = "→ next" if self._step + 1 < _STEPS else "The end. Try 1 Watch or 4 Inside"
        self._told.caption(f"{self._step + 1} of {_STEPS} · {title}", onward)
        panes["examples"].caption(network, f"{updates} · ↑↓ through the word")
        panes["step"].caption("One step", "↑↓ through the word")
        panes["writing"].caption("Writing", updates)
        panes["losses"].caption("Loss")
        for painted in self.query(Painted):
            painted.repaint()

    def _arrange(self, lit: str) -> None:
        """Show the board that the step is about, and as many others as there is room for."""
        width, height = self.size
        self.set_class(is_beside := width >= 116, "-beside")
        rows, in_pair = height - 6 * (not is_beside), [lit] if lit in ("step", "writing") else []
        heights: dict[str, int | str] = {}
        if self._is_gap:
            heights |= {"rnn": "7fr", "lstm": "9fr"} | ({"losses": "7fr"} if rows >= 30 else {})
        elif rows < 30:
            heights |= dict.fromkeys(in_pair or ["examples"], "1fr")
        else:
            in_pair = ["step", "writing"] if width >= 190 and rows >= 42 else in_pair
            heights |= {"examples": 18} | dict.fromkeys(in_pair, "1fr")
            heights |= {"losses": "1fr"} if rows >= 42 or not in_pair else {}
        self._pair.display = bool(in_pair)
        for name, pane in self._panes.items():
            pane.display, pane.styles.height = name in heights, heights.get(name)

    def action_step(self, by: int) -> None:
        self._running_on &= (self._step + by >= _WORD_STEPS) == self._is_gap
        self._step = max(0, min(_STEPS - 1, self._step + by))
        self._redraw()

    def action_move(self, by: int) -> None:
        if not self._is_gap:
            self._example += by
            self._redraw()
        elif _SHORTEST_GAP <= self._gap_length - 4 * by <= _LONGEST_GAP:
            self._gap_length -= 4 * by
            self.action_reset()

    def action_update(self) -> None:
        self._running_on = False
        self.send(do.UpdateLesson(self._is_gap))

    def action_run(self) -> None:
        self._running_on = not self._running_on
        if self._running_on:
            self.send(do.UpdateLesson(self._is_gap))

    def action_reset(self) -> None:
        self._running_on = False
        if self._is_gap:
            self.send(do.StartGap(self._gap_length))
        elif self._word:
            self.send(do.StartWord(self._word.word, self._word.memory))

    def action_memory(self) -> None:
        if self._word:
            self._to_word(do.StartWord(self._word.word, not self._word.memory))

    def action_draw(self) -> None:
        self._step = _WORD_STEPS - 1
        self._to_word(do.DrawLesson(self.state.temperature))

    def action_word(self) -> None:
        memory = self._word.memory if self._word else True
        ask = Ask("Another word", f"2 to {LONGEST_WORD} characters. One with a repeated letter needs memory.")
        self.app.push_screen(ask, lambda word: self._to_word(do.StartWord(word, memory)) if word else None)

    def _to_word(self, command: do.LessonCommand) -> None:
        """For the keys that are about the word, which lead back to its chapter."""
        self._running_on, self._step = False, min(self._step, _WORD_STEPS - 1)
        self.send(command)
        self._redraw()
