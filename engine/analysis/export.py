"""Files to hand on: a model without its private parts, the loss history, and a page for slides."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path

import numpy as np

from charrnn.engine.analysis.figures import loss_figure
from charrnn.engine.analysis.why import explain_at
from charrnn.engine.analysis.why_page import why_html
from charrnn.engine.common.arrays import Floats, Weights
from charrnn.engine.common.display import HEAT, UNIT, glyph, heat_level, ink, ordinal, unit_level, visible
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.slices import finish
from charrnn.engine.network.transcript import Transcript
from charrnn.engine.storage import atomic, model_file, paths
from charrnn.engine.values.record import Record
from charrnn.engine.values.results import Guess
from charrnn.engine.values.runs import ComparedRun
from charrnn.engine.values.saving import require_ending as require_ending
from charrnn.engine.values.settings import Sampling, Unit
from charrnn.engine.values.why import Why

_FLAGS = {
    paths.SUFFIX: (),
    ".csv": (),
    ".svg": (),
    ".npz": ("text",),
    ".html": ("text", "temperature", "unit"),
}
_ROWS = 5
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; margin: 2em; color: #222; background: #fff }}
main {{ font: 18px/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap }}
main div {{ display: inline-flex; flex-direction: column; width: 1.4em; margin-bottom: 1em; text-align: center }}
b {{ border-bottom: 2px solid #888 }}
main i {{ font: 10px/1.4 system-ui, sans-serif; color: #666 }}
.came {{ font-weight: bold; text-decoration: underline }}
{colours}
</style>
{why}<h1>{title}</h1><p>{legend}</p>
<main>{body}</main></html>
"""


def write_model(path: Path, force: bool, model: Path, record: Record, best: Weights) -> None:
    """The weights and the losses, with none of the corpus's text or names. The samples that it wrote go too."""
    with _claimed(path, force, model, *record.source.paths):
        model_file.write(path, record.public(), best)


def write_bytes(path: Path, force: bool, content: bytes, *inputs: Path | str) -> None:
    """None of the `inputs` is ever replaced."""
    with _claimed(path, force, *inputs), atomic.replacing(path) as temporary:
        temporary.write_bytes(content)


def checked_ending(path: Path, text: str | None, temperature: float | None, unit: object) -> str:
    """The path's ending, if it can be written and every flag that is given does something for it."""
    ending = require_ending(path, tuple(_FLAGS))
    for name, value in {"text": text, "temperature": temperature, "unit": unit}.items():
        if value is not None and name not in _FLAGS[ending]:
            raise CharRNNError(f"--{name} does nothing for a {ending} file. Leave it out")
    if unit and temperature is not None:
        raise CharRNNError("--temperature does nothing for a unit's page. Leave it out")
    return ending


@contextmanager
def _claimed(path: Path, force: bool, *inputs: Path | str) -> Iterator[None]:
    with atomic.locked(path):
        atomic.refuse_to_replace(path, force, *inputs)
        yield


def loss_history(ending: str, name: str, record: Record) -> str:
    """One run's losses, as a .csv or an .svg."""
    if ending == ".csv":
        return _history(record)
    return loss_figure(
        f"{name}: {record.shape}", [("held-out", record.shown_curve), ("train", record.train_curve)]
    )


def comparison(ending: str, runs: Sequence[ComparedRun]) -> str:
    """Several runs' held-out losses, as a .csv or an .svg."""
    if ending == ".svg":
        return loss_figure("Held-out loss", [(run.label, run.curve) for run in runs])
    rows = (
        [run.label, each.step, round(each.seconds, 3), round(each.loss, 5)]
        for run in runs
        for each in run.curve
    )
    return table([["run", "step", "seconds", "heldout_loss"], *rows])


def table(rows: Iterable[Iterable[object]]) -> str:
    """As a .csv. Text that a spreadsheet would run as a formula gets a quote before it."""
    text = io.StringIO()
    for row in rows:
        cells = (f"'{each}" if isinstance(each, str) and each.startswith(_FORMULA) else each for each in row)
        csv.writer(text).writerow(cells)
    return text.getvalue()


def arrays(values: dict[str, Floats]) -> bytes:
    """As an .npz."""
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **values)
    return file.getvalue()


def _history(record: Record) -> str:
    rows: dict[int, dict[str, float]] = {}
    for column, curve in (("train_loss", record.train_curve), ("heldout_loss", record.shown_curve)):
        for point in curve:
            row = rows.setdefault(point.step, {"step": point.step, "seconds": round(point.seconds, 3)})
            row[column] = round(point.loss, 5)
    names = ["step", "seconds", "train_loss", "heldout_loss"]
    return table([names, *(map(rows[step].get, names) for step in sorted(rows))])


def page(transcript: Transcript, sampling: Sampling, units: Sequence[Unit], why: Why | None = None) -> str:
    """The heatmap of a text or, given units, the text coloured by each. It needs no other file and no script.

    A heatmap comes after why one character came: by default, the last.
    """
    text, shape = transcript.text, transcript.stepper.shape
    if units:
        title = f"Unit{'s' * (len(units) > 1)} {', '.join(map(str, units))}"
        legend = "Blue is −1 and red is +1, just after each character is read. A gate goes from 0, shut, to 1, open."
        cells = []
        for unit in units:
            shape.require_unit(unit)
            values = (state.activation(unit) for state in transcript.states[1:])
            cells += [f"<h2>{unit}</h2>"] if len(units) > 1 else []
            cells += [
                _span(f"c{unit_level(value)}", f"{value:+.2f}", visible(char))
                for char, value in zip(text, values, strict=True)
            ]
    else:
        title = f"Next character at temperature {sampling.temperature:.2f}"
        legend = (
            "Under each character, the likeliest next ones. Brighter is likelier; what came is underlined."
        )
        if why is None and len(text) > 1:
            why = finish(explain_at(transcript, len(text) - 1))
        cells = [_column(transcript, position, sampling) for position in range(1, len(text) + 1)]
    colours = "\n".join(
        f".c{n} {{ background: {c}; color: {ink(c)} }}" for n, c in enumerate(UNIT if units else HEAT)
    )
    return _PAGE.format(
        title=escape(f"{title} · {shape}"),
        legend=legend,
        colours=colours,
        why=why_html(why) if why else "",
        body="".join(cells),
    )


def _column(transcript: Transcript, position: int, sampling: Sampling) -> str:
    """The likeliest few. If what came is not among them, it stands apart below, with its rank."""
    column = transcript.column(position, sampling, _ROWS)
    cells = [_guess(guess, guess == column.came) for guess in column.guesses]
    if column.came and column.rank and column.came not in column.guesses:
        cells += ["<i>⋮</i>", _guess(column.came, True), f"<i>{ordinal(column.rank)}</i>"]
    return f"<div><b>{escape(glyph(column.read))}</b>{''.join(cells)}</div>"


def _guess(guess: Guess, came: bool) -> str:
    classes = f"c{heat_level(guess.probability)}" + " came" * came
    return _span(classes, f"{guess.probability:.1%}", glyph(guess.char))


def _span(classes: str, tip: str, text: str) -> str:
    return f'<span class="{classes}" title="{tip}">{escape(text)}</span>'
