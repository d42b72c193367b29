"""The help, built from the bindings."""

from collections.abc import Iterable

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ItemGrid, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from charrnn.tui.pages.page import Page
from charrnn.tui.panes import keys
from charrnn.tui.panes.corpus import CorpusPane
from charrnn.tui.widgets.text_view import TextView

_INTRODUCTION = (
    "A network reads your text one character at a time and learns to guess the next. Its loss is how surprised it "
    "is, and held-out text, which it never trains on, shows whether it is learning or only memorising. To write, it "
    "draws from its own guesses, as boldly as the temperature says. On the chart, guessing is "
    "the loss of knowing nothing, counting that of a table of "
    "which letters follow which, and starter where a ready-made model began. New to this? Press esc, then l."
)


class HelpPage(Page):
    BINDINGS = [Binding("question_mark", "leave", show=False)]

    def compose(self) -> ComposeResult:
        more: dict[str, Iterable[BindingType]] = {
            "In the corpus list": CorpusPane.BINDINGS,
            "In the text": TextView.BINDINGS,
            "Even while typing": keys.ALWAYS,
        }
        with VerticalScroll() as box:
            box.border_title, box.border_subtitle = "Help", "↑↓ scroll"
            yield Static(_INTRODUCTION, classes="hint")
            yield ItemGrid(
                *(self._topic(*each) for each in {**keys.TOPICS, **more}.items()), min_column_width=56
            )
        yield self.key_bar()

    def _topic(self, title: str, bindings: Iterable[BindingType]) -> Static:
        lines = [Content.styled(title, "bold $text-accent")]
        for binding in bindings:
            if isinstance(binding, Binding):
                lines.append(Content.assemble(keys.shown(self.app, binding), binding.tooltip))
        return Static(Content("\n").join(lines))
