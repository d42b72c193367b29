"""The rows around a view: the tabs and the tab's views above it, and the notices and keys below."""

from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.segment import Segment
from textual.binding import Binding
from textual.content import Content
from textual.notifications import SeverityLevel
from textual.widgets import Static

from charrnn.engine.common.display import one_line, visible
from charrnn.tui.app.tabs import TABS
from charrnn.tui.state import AppState
from charrnn.tui.widgets.painted import Buttons, Line, fit
from charrnn.tui.widgets.view import View

_MOST_NOTICES = 3


class TabBar(Buttons):
    """The tabs, then as many facts about the open model as fit whole."""

    typing = False

    def __init__(self, state: AppState, title: str) -> None:
        super().__init__()
        self._state, self._title = state, title

    def buttons(self, width: int) -> Iterator[tuple[Line, str]]:
        styles = self.palette
        for number, name in enumerate(TABS, 1):
            is_here = name == self._title
            key = Segment(f" {'F' * self.typing}{number}", styles.chosen if is_here else styles.heading)
            yield [key, Segment(f" {name} ", styles.chosen if is_here else styles.text)], f"app.go({name!r})"

    def rest(self, width: int) -> Line:
        styles, state = self.palette, self._state
        if state.loading.doing:
            done = f" {state.loading.fraction:.0%} " if state.loading.fraction else " "
            return [
                Segment(fit(f"{state.loading.doing}…", width - len(done) - 1).rstrip() + done, styles.warning)
            ]
        facts = [] if self._title == "Watch" else [(f"temperature {state.temperature:.2f}", styles.muted)]
        if state.model and (run := state.training):
            doing = run.state + " elsewhere" * run.elsewhere
            facts.insert(0, (one_line(state.model.path.stem), styles.strong))
            facts.append((doing, styles.good if run.state == "training" else styles.muted))
        while facts and cell_len("  ".join(text for text, _ in facts)) + 2 > width:
            facts.pop(0 if len(facts) == 2 and self._title != "Watch" else -1)  # the temperature goes last
        return [Segment(f" {text} ", style) for text, style in facts]


class ViewBar(Buttons):
    def __init__(self, tab: str, views: Sequence[type[View]]) -> None:
        super().__init__()
        self._tab, self._views = tab, views
        self._place = 0

    def show(self, place: int) -> None:
        self._place = place
        self.repaint()

    def buttons(self, width: int) -> Iterator[tuple[Line, str]]:
        for place, view in enumerate(self._views):
            mark, style = ("●", self.palette.heading) if place == self._place else ("○", self.palette.muted)
            yield [Segment(f" {mark} {view.TITLE} ", style)], f"app.go({self._tab!r}, {place})"

    def rest(self, width: int) -> Line:
        key = "shift+tab" if self._views[self._place].TAKES_TYPING else "tab"
        return [Segment(key, self.palette.heading), Segment(" next ", self.palette.muted)]


class KeyBar(Buttons):
    """As many keys as fit, most useful first.

    Textual's Footer cuts off the last keys, which are help and quit, and keeps every key widget that it replaces.
    """

    _left: Sequence[Binding] = ()
    _right: Sequence[Binding] = ()

    def show(self, view: View, always: Sequence[Binding]) -> None:
        self._left = [each for each in view.BINDINGS if isinstance(each, Binding) and each.show]
        self._right = always
        self.repaint()

    def buttons(self, width: int) -> Iterator[tuple[Line, str]]:
        right = list(self._keys(self._right))
        room = width - sum(Segment.get_line_length(line) for line, _ in right)
        for line, action in self._keys(self._left):
            if (needed := Segment.get_line_length(line)) <= room:
                room -= needed
                yield line, action
        yield [Segment(" " * room, self.palette.text)], ""
        yield from right

    def _keys(self, bindings: Iterable[Binding]) -> Iterator[tuple[Line, str]]:
        for binding in bindings:
            first = next(iter(Binding.make_bindings([binding])))
            key = Segment(f" {self.app.get_key_display(first)}", self.palette.heading)
            line = [key, Segment(f" {binding.description} ", self.palette.text)]
            yield line, f"app.simulate_key({first.key!r})"


class Notices(Static):
    """The latest few messages, newest first, for as long as they take to read."""

    def __init__(self) -> None:
        super().__init__()
        self._notices: list[Content] = []
        self.display = False

    def add(self, text: str, severity: SeverityLevel) -> None:
        colour = {"information": "$foreground", "warning": "$text-warning", "error": "$text-error"}[severity]
        notice = Content.styled(visible(text), colour)
        self._show([notice, *(each for each in self._notices if each != notice)][:_MOST_NOTICES])
        seconds = 3 + len(text) / 15
        self.set_timer(seconds, lambda: self._show([each for each in self._notices if each is not notice]))

    def clear(self) -> None:
        self._show([])

    def on_click(self) -> None:
        self.clear()

    def _show(self, notices: list[Content]) -> None:
        if notices != self._notices:
            self._notices, self.display = notices, bool(notices)
            self.update(Content("\n").join(notices))
