"""The commands that look after corpora and runs: info, list, export, notes, rename and delete."""

import sys
from dataclasses import asdict
from typing import Annotated

from cyclopts import Parameter

from charrnn import engine
from charrnn.engine.common.display import one_line
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.modes import Mode
from charrnn.tui.cli.output import AsJson, Text, notify, progress_bar, write, write_facts, write_json
from charrnn.tui.cli.query import Encoding, load
from charrnn.tui.cli.train import Force, MovedCorpus


def info(
    source: Annotated[str, Parameter(name="CORPUS|MODEL")],
    /,
    *,
    mode: Annotated[Mode | None, Parameter(help="Default: detected.")] = None,
    encoding: Encoding = None,
    column: Annotated[str | None, Parameter(help="The column to read from a table.")] = None,
    counting: Annotated[
        bool, Parameter(help="Work out a model's counting baseline from its corpus.")
    ] = False,
    corpus: MovedCorpus = None,
    as_json: AsJson = False,
) -> None:
    """Describe a corpus or a model."""
    from charrnn.engine.api.names import kind_of

    if kind_of(source) == "model":
        return write_facts(_model_facts(source, counting, corpus), as_json)
    if counting:
        raise CharRNNError("--counting measures a run's held-out text. Name a model")
    write_facts(_corpus_facts(source, mode, encoding, column), as_json)


def list_(*, as_json: AsJson = False) -> None:
    """List the corpora, the ready-made models and your saved runs."""
    listed = engine.catalogue()
    if as_json:
        return write_json(asdict(listed))
    write("Corpora\n")
    for entry in listed.corpora:
        write(f"  {entry.name:22}{entry.about}{'' if entry.offline else ' (download)'}\n")
    write("Ready-made models\n")
    for entry in listed.models:
        write(f"  {entry.name:22}{entry.about}\n")
    write("Saved runs\n" if listed.runs else "")
    for run in listed.runs:
        write(f"  {one_line(run.name):21} {' · '.join(run.facts())}\n")


def export(
    model: str,
    /,
    *,
    output: Annotated[str, Parameter(name=["--output", "-o"])],
    force: Force = False,
    text: Text | None = None,
    temperature: float = 1.0,
    unit: str | None = None,
) -> None:
    """Write a model to share, its loss history, or a page for slides.

    Parameters
    ----------
    output: str
        Ends in .safetensors (the best weights), .csv (the loss history) or .html (a heatmap).
    text: str | None
        The text on the page. Default: a sample.
    temperature: float
        Of the heatmap. Default: 1.
    unit: str | None
        Colour the page's text by this unit, such as 0:cell:17, in place of the heatmap.
    """
    load(model).export(output, force=force, text=text, temperature=temperature, unit=unit)
    notify(f"Saved {output}")


def notes(model: str, /, *, as_json: AsJson = False) -> None:
    """Print the starred items, primes and steered text kept with a run."""
    kept = load(model).notes()
    if as_json:
        return write_json(asdict(kept))
    write("".join(f"★ {item}\n" for item in kept.starred) + "".join(f"\n{draft}\n" for draft in kept.drafts))


def rename(run: str, new_name: str, /) -> None:
    """Rename a saved run."""
    engine.rename(run, new_name)


def delete(run: str, /, *, yes: Annotated[bool, Parameter(help="Do not ask.")] = False) -> None:
    """Delete a saved run, after asking."""
    if not yes:
        if not sys.stdin.isatty():
            raise CharRNNError(f"Nothing was deleted. Add --yes to delete {run} without being asked")
        notify(f"Delete {run} for good? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise CharRNNError("Nothing was deleted")
    engine.delete(run)


def _corpus_facts(
    source: str, mode: Mode | None, encoding: str | None, column: str | None
) -> dict[str, object]:
    with progress_bar() as report:
        corpus = engine.read(
            source, mode=mode, encoding=encoding, column=column, notify=notify, report=report
        )
    return {
        "characters": corpus.characters,
        "mode": corpus.mode,
        "items": corpus.items,
        "encoding": corpus.encoding,
        "symbols": len(corpus.alphabet),
        "alphabet": corpus.alphabet,
        "credit": corpus.credit,
    }


def _model_facts(model: str, counting: bool, corpus: str | None) -> dict[str, object]:
    loaded = load(model)
    record, shape, progress = loaded.record, loaded.record.shape, loaded.record.progress
    return {
        "format": loaded.format,
        "mode": record.mode,
        "cell": shape.cell,
        "layers": shape.layers,
        "hidden": shape.hidden,
        "ngrams": shape.ngrams,
        "weights": shape.weights,
        "plan": str(record.plan),
        "steps": progress.steps,
        "seconds": round(progress.seconds, 3),
        "finished": progress.finished,
        "train_loss": progress.train_loss,
        "heldout_loss": record.heldout_loss,
        "counting_loss": loaded.counting_loss(corpus) if counting else record.counting_loss,
        "verdict": str(record.verdict),
        "corpus": record.source.path or None,
        "credit": loaded.credit,
        "alphabet": record.alphabet,
    }


COMMANDS = (info, list_, export, notes, rename, delete)
