"""The dialog for several lines of text. It is slow to import, and the first frame does not need it."""

from collections.abc import Iterable
from typing import Any

from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import TextArea

from charrnn.engine.protocol.commands import Keep
from charrnn.tui.dialogs.prompts import Prompt
from charrnn.tui.widgets.view import View


class TextBox(TextArea):
    def watch(self, *_: object, **__: object) -> None:
        """A TextArea watches the app's theme, and for that the app would keep it after its dialog has closed."""


class Edit(Prompt[str]):
    """What is cancelled is kept with the run, and ctrl+r brings it back."""

    BINDINGS = [
        Binding("enter", "accept", priority=True),
        Binding("ctrl+j,shift+enter,alt+enter", "new_line", priority=True),
        Binding("ctrl+r", "recall"),
    ]
    KEYS = "enter accepts · ctrl+j new line · ctrl+r earlier text · esc cancels"

    def __init__(self, view: View, heading: str, hint: str, value: str) -> None:
        super().__init__(heading, hint)
        self._view, self.area = view, TextBox(value)
        self._earlier = [text for text in view.state.notes.drafts if text != value]
        self._unchanged = value

    def body(self) -> Iterable[Widget]:
        yield self.area

    def on_mount(self) -> None:
        self.area.move_cursor(self.area.document.end)

    def on_text_area_changed(self) -> None:
        self._view.state.being_typed = self.area.text  # to be kept, should the app end now

    def action_new_line(self) -> None:
        self.area.insert("\n")

    def action_recall(self) -> None:
        if self._earlier:
            self._keep()
            self._earlier.insert(0, self.area.text)
            self.area.text = self._unchanged = self._earlier.pop()
            self.area.move_cursor(self.area.document.end)

    def action_accept(self) -> None:
        self._view.state.being_typed = ""
        self.dismiss(self.area.text)

    def action_leave(self, result: Any = None) -> None:
        self._keep()
        self._view.state.being_typed = ""
        self.dismiss(result)

    def _keep(self) -> None:
        if self.area.text != self._unchanged:
            self._view.send(Keep(self.area.text))
