"""A bordered region of a screen."""

from textual.containers import Container
from textual.content import Content
from textual.widget import Widget

from charrnn.engine.common.display import one_line


class Pane(Container):
    _captions = ("", "")

    def __init__(self, *children: Widget, title: str = "", id: str | None = None) -> None:
        super().__init__(*children, id=id)
        self.caption(title)

    def caption(self, title: str, subtitle: str = "") -> None:
        """Setting a border's text redraws the whole pane, so it is done only on a change."""
        if (title, subtitle) != self._captions:
            self._captions = title, subtitle
            self.border_title, self.border_subtitle = Content(one_line(title)), Content(one_line(subtitle))
