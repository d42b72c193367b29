"""Files to hand on: a model without its private parts, the loss history, and a page for slides."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from pathlib import Path
from uuid import uuid4

import numpy as np

from charrnn.corpora.catalogue import CORPORA, READY_MODELS
from charrnn.engine.analysis.figures import loss_figure
from charrnn.engine.common.arrays import Floats, Weights
from charrnn.engine.common.display import HEAT, UNIT, glyph, heat_level, ink, unit_level, visible
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.network.transcript import Transcript
from charrnn.engine.storage import atomic, model_file, paths
from charrnn.engine.values.record import Record
from charrnn.engine.values.results import ComparedRun
from charrnn.engine.values.settings import Sampling, Unit
from charrnn.engine.values.source import Source

_FLAGS = {
    paths.SUFFIX: (),
    ".csv": (),
    ".svg": (),
    ".npz": ("text",),
    ".html": ("text", "temperature", "unit"),
}
_ROWS = 5
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; margin: 2em; color: #222; background: #fff }}
main {{ font: 18px/1.5 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap }}
main div {{ display: inline-flex; flex-direction: column; width: 1.4em; margin-bottom: 1em; text-align: center }}
b {{ border-bottom: 2px solid #888 }}
.came {{ font-weight: bold; text-decoration: underline }}
{colours}
</style>
<h1>{title}</h1><p>{legend}</p>
<main>{body}</main></html>
"""


def write_model(path: Path, force: bool, model: Path, record: Record, best: Weights) -> None:
    """The weights and the losses, with none of the corpus's text or names. The samples that it wrote go too."""
    is_public = record.source.path in CORPORA
    source = record.source if is_public else Source("", record.source.sha256, raw=record.source.raw)
    parent = record.parent if record.parent in READY_MODELS else None
    shared = replace(
        record, id=uuid4().hex, source=source, parent=parent, moments=[], may_recite_earlier_text=False
    )
    with _claimed(path, force, model, *record.source.paths):
        model_file.write(path, shared, best)


def write_bytes(path: Path, force: bool, content: bytes, *inputs: Path | str) -> None:
    """None of the `inputs` is ever replaced."""
    with _claimed(path, force, *inputs), atomic.replacing(path) as temporary:
        temporary.write_bytes(content)


def require_ending(path: Path, endings: Sequence[str]) -> str:
    if (ending := path.suffix.lower()) not in endings:
        raise CharRNNError(
            f"Cannot tell what to write to {path}. End its name in {', '.join(filter(None, endings))}"
        )
    return ending


def checked_ending(path: Path, text: str | None, temperature: float | None, unit: object) -> str:
    """The path's ending, if it can be written and every flag that is given does something for it."""
    ending = require_ending(path, list(_FLAGS))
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
        f"{name}: {record.shape}", [("held-out", record.heldout_curve), ("train", record.train_curve)]
    )


def comparison(ending: str, runs: Sequence[ComparedRun]) -> str:
    """Several runs' held-out losses, as a .csv or an .svg."""
    if ending == ".svg":
        return loss_figure("Held-out loss", [(run.label, run.curve) for run in runs])
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["run", "step", "seconds", "heldout_loss"])
    for run in runs:
        label = (
            f"'{run.label}" if run.label.startswith(("=", "+", "-", "@")) else run.label
        )  # or it would be a formula
        writer.writerows(
            [label, point.step, round(point.seconds, 3), round(point.loss, 5)] for point in run.curve
        )
    return text.getvalue()


def arrays(values: dict[str, Floats]) -> bytes:
    """As an .npz."""
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **values)
    return file.getvalue()


def _history(record: Record) -> str:
    rows: dict[int, dict[str, float]] = {}
    for column, curve in (("train_loss", record.train_curve), ("heldout_loss", record.heldout_curve)):
        for point in curve:
            row = rows.setdefault(point.step, {"step": point.step, "seconds": round(point.seconds, 3)})
            row[column] = round(point.loss, 5)
    text = io.StringIO()
    writer = csv.DictWriter(text, ["step", "seconds", "train_loss", "heldout_loss"])
    writer.writeheader()
    writer.writerows(rows[step] for step in sorted(rows))
    return text.getvalue()


def page(transcript: Transcript, sampling: Sampling, units: Sequence[Unit]) -> str:
    """The heatmap of a text or, given units, the text coloured by each. It needs no other file and no script."""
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
        cells = [_column(transcript, position, sampling) for position in range(1, len(text) + 1)]
    colours = "\n".join(
        f".c{n} {{ background: {c}; color: {ink(c)} }}" for n, c in enumerate(UNIT if units else HEAT)
    )
    return _PAGE.format(
        title=escape(f"{title} · {shape}"), legend=legend, colours=colours, body="".join(cells)
    )


def _column(transcript: Transcript, position: int, sampling: Sampling) -> str:
    column = transcript.column(position, sampling, _ROWS)
    cells = (
        _span(
            f"c{heat_level(guess.probability)}" + " came" * (guess == column.came),
            f"{guess.probability:.1%}",
            glyph(guess.char),
        )
        for guess in column.with_came(_ROWS)
    )
    return f"<div><b>{escape(glyph(column.read))}</b>{''.join(cells)}</div>"


def _span(classes: str, tip: str, text: str) -> str:
    return f'<span class="{classes}" title="{tip}">{escape(text)}</span>'
