"""Textual's TextArea, extended to remember whose each character is."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from rich.style import Style
from rich.text import Text
from textual.widgets import TextArea
from textual.widgets.text_area import Document, Edit, EditResult

from charrnn.engine.common.display import visible
from charrnn.engine.common.modes import END
from charrnn.engine.values.notes import MODEL, USER, Piece, new_id

# The other characters at which a TextArea breaks lines.
_LINE_ENDS = re.compile("\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")


@dataclass
class SignedEdit(Edit):
    """It makes the same change to `authors` as to the text, so undo and redo keep the two in step."""

    authors: Document
    author: str

    def do(self, text_area: TextArea, record_selection: bool = True) -> EditResult:
        self._before = self.authors.replace_range(self.top, self.bottom, re.sub(".", self.author, self.text))
        return super().do(text_area, record_selection)

    def undo(self, text_area: TextArea) -> EditResult:
        self.authors.replace_range(self.top, self._before.end_location, self._before.replaced_text)
        return super().undo(text_area)


class Editor(TextArea):
    """Owns the piece. The model's words are coloured."""

    COMPONENT_CLASSES = {"editor--model"}

    def __init__(self, placeholder: str, changed: Callable[[], None]) -> None:
        """`changed` is called within each edit, and not by a message later, so nothing can come between."""
        super().__init__(placeholder=placeholder, compact=True, highlight_cursor_line=False)
        self.cursor_blink = self.match_cursor_bracket = False
        self._changed = changed
        self._opened = Piece(new_id())
        self._authors = Document("")  # line for line beside the text, with a letter for each character

    @property
    def piece(self) -> Piece:
        return replace(self._opened, text=self.text, authors=self._authors.text.replace(END, USER))

    def open(self, piece: Piece) -> None:
        self._opened = piece.continued()
        text = _LINE_ENDS.sub(lambda end: END.rjust(len(end[0])), piece.text)
        authors = (END if char == END else author for char, author in zip(text, piece.authors, strict=True))
        self._authors = Document("".join(authors))
        self.load_text(text)
        self.move_cursor(self.document.end)

    def offer(self, line: str) -> None:
        """Show it faintly at the cursor."""
        self.suggestion = visible(line).rstrip(END).partition(END)[0] if self.cursor_at_end_of_line else ""

    def accept(self, line: str) -> None:
        self.history.checkpoint()
        self.edit(SignedEdit(line, *self.selection, False, self._authors, MODEL))
        self.history.checkpoint()

    def edit(self, edit: Edit) -> EditResult:
        if isinstance(edit, SignedEdit):
            author = edit.author
        else:  # the right arrow takes what is on offer
            author = MODEL if self.suggestion and edit.text == self.suggestion else USER
        text = _LINE_ENDS.sub(END, edit.text)
        where = (edit.from_location, edit.to_location, edit.maintain_selection_offset)
        result = super().edit(SignedEdit(text, *where, self._authors, author))
        self._changed()
        return result

    def undo(self) -> None:
        super().undo()
        self._changed()

    def redo(self) -> None:
        super().redo()
        self._changed()

    def get_line(self, line_index: int) -> Text:
        line = Text(visible(self.document.get_line(line_index)), end="", no_wrap=True)
        theirs = Style(color=self.get_component_rich_style("editor--model").color, italic=True)
        for run in re.finditer(f"{MODEL}+", self._authors.get_line(line_index)):
            line.stylize(theirs, *run.span())
        return line
