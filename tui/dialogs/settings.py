"""The forms for a run's settings, and for the words that a model may write."""

from collections.abc import Callable

from charrnn.engine.protocol.commands import Controls
from charrnn.engine.protocol.events import ModelOpened
from charrnn.engine.values.options import Options
from charrnn.tui.dialogs.form import Field, Form, yes_or_no

_KINDS: dict[str, Callable[[str], object]] = {
    "time": str, "steps": int, "cell": str, "preset": str, "layers": int, "hidden": int, "ngrams": int,
    "dropout": float, "batch": int, "window": int, "rate": float, "holdout": float, "mode": str,
    "encoding": str, "raw": yes_or_no, "scratch": yes_or_no, "seed": int, "threads": int,
}  # fmt: skip
_HINTS = {
    "time": "60s, 5m, 1h",
    "cell": "lstm, or gru, rnn",
    "preset": "auto, or classic",
    "mode": "auto, or text, list",
    "ngrams": "auto, or 0 to 8",
    "raw": "no, or yes",
    "scratch": "no, or yes",
    "seed": "0",
}


class SettingsDialog(Form[Options]):
    KEYS = "tab moves · enter starts a new run · esc cancels"

    def __init__(self, options: Options, model: ModelOpened | None) -> None:
        now = f"\nNow: {model.record.shape} · {model.record.plan}" if model else ""
        fields = {name: Field(name, kind, _HINTS.get(name, "auto")) for name, kind in _KINDS.items()}
        super().__init__(
            "Settings", f"The planner chooses whatever is left empty.{now}", fields, options, Options()
        )


def words_form(controls: Controls) -> Form[Controls]:
    fields = {
        "own_words": Field("own words only", yes_or_no, "no, or yes"),
        "never": Field("never", str, "you, of the"),
    }
    hint = "Keep it to the corpus's own words, or bar some words and phrases. This holds wherever it writes."
    return Form("Its words", hint, fields, controls, Controls())
