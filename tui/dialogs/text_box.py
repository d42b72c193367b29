"""The box for several lines of text. It is slow to import, and the first frame does not need it."""

from textual.widgets import TextArea


class TextBox(TextArea):
    def watch(self, *_: object, **__: object) -> None:
        """A TextArea watches the app's theme, and for that the app would keep it after its dialog has closed."""
