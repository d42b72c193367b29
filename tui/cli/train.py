"""The commands that train: train, resume and compare."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from charrnn import engine
from charrnn.engine.common.display import one_line
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.values.options import Options
from charrnn.engine.values.runs import comparison_table
from charrnn.tui.cli.output import AsJson, notify, progress_bar, write, write_facts, write_json

if TYPE_CHECKING:
    from charrnn.engine import Model
    from charrnn.engine.values.record import Record

DEFAULTS = Options()
Flags = Annotated[Options, Parameter(name="*")]
Output = Annotated[
    str | None, Parameter(name=["--output", "-o"], help="The model file. Default: a new saved run.")
]
Force = Annotated[bool, Parameter(help="Replace the output if it exists.")]
Parent = Annotated[str | None, Parameter(name="--from", help="A model to fine-tune. It is left as it is.")]
MovedCorpus = Annotated[str | None, Parameter(help="Where the model's corpus is now, if it has moved.")]


def train(
    *corpus: str,
    output: Output = None,
    force: Force = False,
    parent: Parent = None,
    options: Flags = DEFAULTS,
    as_json: AsJson = False,
) -> int:
    """Train on files, a folder or a catalogue name."""
    with _watched() as (watching, stopped_by):
        model = engine.train(corpus, output, force=force, parent=parent, **watching, **asdict(options))
    return _conclude(model, stopped_by, as_json)


def resume(
    model: str,
    /,
    *,
    time: Annotated[str | None, Parameter(help="Train this much longer.")] = None,
    steps: Annotated[int | None, Parameter(help="Train this many more steps.")] = None,
    corpus: MovedCorpus = None,
    as_json: AsJson = False,
) -> int:
    """Finish a run that was stopped, or train it more."""
    with _watched() as (watching, stopped_by):
        trained = engine.resume(model, time=time, steps=steps, corpus=corpus, **watching)
    return _conclude(trained, stopped_by, as_json)


def compare(
    *sources: Annotated[str, Parameter(name="CORPUS|MODELS")],
    vary: Annotated[str | None, Parameter(help="A setting and its values, such as cell=lstm,gru.")] = None,
    output: Annotated[
        str | None, Parameter(name=["--output", "-o"], help="A figure (.svg) or a table (.csv).")
    ] = None,
    force: Force = False,
    parent: Parent = None,
    options: Flags = DEFAULTS,
    as_json: AsJson = False,
) -> int:
    """Train runs that differ in one setting; or, without --vary, overlay saved runs."""
    stopped_by: list[int] = []
    if vary:
        with _watched() as (watching, stopped_by):
            keywords = watching | asdict(options)
            runs = engine.compare(sources, vary, output, force=force, parent=parent, **keywords)
    elif parent or options != DEFAULTS or len(sources) < 2:
        raise CharRNNError("Give a corpus and --vary, like --vary cell=lstm,gru; or two or more saved runs")
    else:
        runs = engine.overlay(sources, output, force=force)
    if as_json:
        write_json({"runs": [asdict(run) for run in runs]})
    else:
        write("".join(f"{one_line(row)}\n" for row in comparison_table(runs)))
        write("".join(f"\n{one_line(run.label)} writes:\n{run.sample.strip()}\n" for run in runs))
    return 128 + stopped_by[0] if stopped_by else 0


def run_facts(record: "Record") -> dict[str, object]:
    return {
        "network": str(record.shape),
        "layer_weights": record.shape.layer_weights,
        "lookup_weights": record.shape.lookup_weights,
        "parent": record.parent,
        "steps": record.progress.steps,
        "seconds": round(record.progress.seconds, 3),
        "chars_per_second": record.chars_per_second,
        "train_loss": record.progress.train_loss,
        "heldout_loss": record.heldout_loss,
        "verdict": str(record.verdict),
    }


@contextmanager
def _watched() -> Iterator[tuple[dict[str, Any], list[int]]]:
    """The keywords that show a run's progress, and the signals that have stopped it."""
    stopped_by: list[int] = []
    with progress_bar() as report:
        yield {"notify": notify, "report": report, "on_stop": stopped_by.append}, stopped_by


def _conclude(model: "Model", stopped_by: list[int], as_json: bool) -> int:
    from charrnn.engine.api.names import resume_command

    if stopped_by:
        notify(f"Saved at step {model.record.progress.steps}. To go on: {resume_command(model.path)}")
    write_facts({"model": str(model.path), **run_facts(model.record)}, as_json)
    return 128 + stopped_by[0] if stopped_by else 0


COMMANDS = (train, resume, compare)
