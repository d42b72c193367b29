"""The box for several lines of text. It is slow to import, and the first frame does not need it."""

from textual.binding import Binding
from textual.widgets import TextArea


class TextBox(TextArea):
    """Enter is left to the dialog, so that it accepts here as it does everywhere."""

    BINDINGS = [
        Binding("enter", "screen.accept", priority=True),
        Binding("ctrl+j,shift+enter,alt+enter", "new_line", priority=True),
    ]

    def action_new_line(self) -> None:
        self.insert("\n")

    def watch(self, *_: object, **__: object) -> None:
        """A TextArea watches the app's theme, and for that the app would keep it after its dialog has closed."""
