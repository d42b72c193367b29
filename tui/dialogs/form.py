"""A dialog of labelled fields."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

from textual.containers import Grid
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label

from charrnn.engine.common.display import one_line
from charrnn.engine.common.errors import CharRNNError
from charrnn.tui.dialogs.prompts import Prompt

T = TypeVar("T")


class Field(NamedTuple):
    label: str
    convert: Callable[[str], object]
    hint: str = ""


class Form(Prompt[T], Generic[T]):
    """Edits a frozen dataclass. A field left empty goes back to what `empty` has."""

    KEYS = "tab moves · enter accepts · esc cancels"

    def __init__(self, heading: str, hint: str, fields: dict[str, Field], value: T, empty: T) -> None:
        super().__init__(heading, hint)
        self._fields, self._empty = fields, empty
        self._value: Any = value
        self._problem = Label(classes="problem")

    def body(self) -> Iterable[Widget]:
        cells: list[Widget] = []
        for name, field in self._fields.items():
            value = getattr(self._value, name)
            shown = "" if value == getattr(self._empty, name) else "yes" if value is True else str(value)
            cells += [Label(field.label), Input(shown, field.hint, id=name, compact=True)]
        yield Grid(*cells)
        yield self._problem

    def on_input_submitted(self) -> None:
        values: dict[str, Any] = {}
        try:
            for name, field in self._fields.items():
                text = self.query_one(f"#{name}", Input).value.strip()
                values[name] = field.convert(text) if text else getattr(self._empty, name)
            self.dismiss(replace(self._value, **values))
        except (ValueError, CharRNNError) as error:
            problem = (
                f"{field.label} must be a number, not {text!r}"
                if isinstance(error, ValueError)
                else str(error)
            )
            self._problem.update(Content(one_line(problem.replace("--", ""))))


def yes_or_no(text: str) -> bool:
    if text.lower() not in ("yes", "no"):
        raise CharRNNError(f"Write yes or no, not {text!r}")
    return text.lower() == "yes"
