"""The form for the time allowed and the model's settings."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from textual.containers import Grid
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label

from charrnn.engine.common.display import one_line
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.options import Options
from charrnn.engine.protocol.events import ModelOpened
from charrnn.tui.dialogs.prompts import Prompt


def _yes(text: str) -> bool:
    if text.lower() not in ("yes", "no"):
        raise CharRNNError(f"Write yes or no, not {text!r}")
    return text.lower() == "yes"


_FIELDS: dict[str, Callable[[str], object]] = {
    "time": str, "steps": int, "cell": str, "preset": str, "layers": int, "hidden": int, "ngrams": int,
    "dropout": float, "batch": int, "window": int, "rate": float, "holdout": float, "mode": str,
    "encoding": str, "column": str, "raw": _yes, "seed": int, "threads": int,
}  # fmt: skip
_HINTS = {
    "time": "60s, 5m, 1h",
    "cell": "lstm, or gru, rnn",
    "preset": "auto, or classic",
    "mode": "auto, or text, list",
    "ngrams": "auto, or 0 to 8",
    "raw": "no, or yes",
}


class SettingsDialog(Prompt[Options]):
    KEYS = "tab moves · enter starts a new run · esc cancels"

    def __init__(self, options: Options, opened: ModelOpened | None) -> None:
        now = f"\nNow: {opened.shape} · {opened.plan}" if opened else ""
        super().__init__("Settings", f"The planner chooses whatever is left empty.{now}")
        self._options, self._problem = options, Label(classes="problem")

    def body(self) -> Iterable[Widget]:
        cells: list[Widget] = []
        for name in _FIELDS:
            value = getattr(self._options, name)
            cells += [
                Label(name),
                Input(_shown(value), _HINTS.get(name, "auto"), id=name, compact=True),
            ]
        yield Grid(*cells)
        yield self._problem

    def on_input_submitted(self) -> None:
        values: dict[str, Any] = {}
        try:
            for name, convert in _FIELDS.items():
                text = self.query_one(f"#{name}", Input).value.strip()
                values[name] = convert(text) if text else getattr(Options(), name)
            self.dismiss(replace(self._options, **values))
        except (ValueError, CharRNNError) as error:
            problem = (
                f"{name} must be a number, not {text!r}" if isinstance(error, ValueError) else str(error)
            )
            self._problem.update(Content(one_line(problem.replace("--", ""))))


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    return "" if value is None else str(value)
