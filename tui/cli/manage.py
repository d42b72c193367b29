"""The commands that look after corpora and runs: info, text, list, export, notes, rename and delete."""

import fnmatch
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from charrnn import engine
from charrnn.engine.common.display import amount, one_line
from charrnn.engine.common.errors import CharRNNError, RecitesError
from charrnn.engine.values.options import ReadingOptions
from charrnn.engine.values.tables import SeveralColumnsError
from charrnn.tui.cli.output import AsJson, Text, notify, progress_bar, write, write_facts, write_json
from charrnn.tui.cli.query import load
from charrnn.tui.cli.train import Force, MovedCorpus, run_facts

if TYPE_CHECKING:
    from charrnn.engine.api.corpora import Reading

Yes = Annotated[bool, Parameter(help="Do not ask.")]
ReadingFlags = Annotated[ReadingOptions, Parameter(name="*")]
Counting = Annotated[bool, Parameter(help="Work out a model's counting baseline from its corpus.")]
_DETECTED = ReadingOptions()


def info(
    *sources: Annotated[str, Parameter(name="CORPUS|MODEL")],
    reading: ReadingFlags = _DETECTED,
    counting: Counting = False,
    corpus: MovedCorpus = None,
    as_json: AsJson = False,
) -> None:
    """Describe a corpus or a model."""
    from charrnn.engine.api.names import kind_of

    if len(sources) == 1 and kind_of(sources[0]) == "model":
        if reading != _DETECTED or (corpus and not counting):
            raise CharRNNError("A model takes only --counting, and with that --corpus. Leave the rest out")
        return write_facts(_model_facts(sources[0], counting, corpus), as_json)
    if counting or corpus:
        raise CharRNNError("--counting and --corpus are about a run's held-out text. Name a model")
    try:
        facts = _corpus_facts(_read(sources, reading))
    except SeveralColumnsError as unclear:
        notify(f"{unclear}.")
        facts = dict.fromkeys(("characters", "mode", "items", "encoding", "alphabet")) | {
            "columns": [column.name for column in unclear.table.columns],
            "sheets": list(unclear.table.sheets),
        }
    write_facts(facts, as_json)


def text(*corpus: str, reading: ReadingFlags = _DETECTED) -> None:
    """Print a corpus exactly as it will be learned."""
    for piece in _read(corpus, reading).pieces():
        write(piece)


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
    write(f"Saved runs: {amount(sum(run.bytes for run in listed.runs), 'B')} in all\n" if listed.runs else "")
    for run in listed.runs:
        facts = run.facts()
        if run.shape:
            facts.insert(1, run.shape.size)
        write(f"  {one_line(run.name):21} {' · '.join(facts)}\n")


def export(
    model: str,
    /,
    *,
    output: Annotated[str, Parameter(name=["--output", "-o"])],
    force: Force = False,
    text: Text | None = None,
    temperature: float | None = None,
    unit: list[str] | None = None,
    yes: Annotated[bool, Parameter(help="Share even a model that recites its corpus.")] = False,
) -> None:
    """Write a model to share, its loss history, or a page for slides.

    Parameters
    ----------
    output: str
        Ends in .safetensors (the best weights), .csv or .svg (the losses), .html (a heatmap) or .npz (activations).
    text: str | None
        The text to read, for a page or activations. Default for a page: a sample.
    temperature: float | None
        Of the heatmap. Default: 1.
    unit: list[str] | None
        Colour the page's text by this unit, such as 0:cell:17, in place of the heatmap. Can be repeated.
    """
    save = partial(load(model).export, output, force=force, text=text, temperature=temperature, unit=unit)
    hand_on(save, output, yes)


def hand_on(save: Callable[..., None], output: str, yes: bool) -> None:
    """A model that recites its corpus is written only once the user agrees."""
    try:
        save(confirm=yes)
    except RecitesError as recites:
        _ask(f"{recites}. Share it anyway?", f"{recites}. Add --yes to share it anyway")
        save(confirm=True)
    notify(f"Saved {output}")


def notes(model: str | None = None, /, *, as_json: AsJson = False) -> None:
    """Print what the app kept with a run, even a deleted one. With no name, that of all deleted runs."""
    found = engine.notes(model)
    if as_json:
        return write_json(asdict(found[-1]) if model else [asdict(each) for each in found])
    write("\n".join(map(str, found)))


def rename(run: str, new_name: str, /) -> None:
    """Rename a saved run."""
    engine.rename(run, new_name)


def delete(*runs: str, yes: Yes = False) -> None:
    """Delete saved runs, after asking. A name can be a pattern, such as 'alice-*'."""
    saved = engine.runs()
    names = list(dict.fromkeys(name for run in runs for name in fnmatch.filter(saved, run) or [run]))
    if not names:
        raise CharRNNError("Name the runs to delete. `charrnn-tui list` shows them")
    if not yes:
        listed = ", ".join(names)
        _ask(f"Delete {listed} for good?", f"Nothing was deleted. Add --yes to delete {listed} unasked")
    for name in names:
        engine.delete(name)


def _ask(question: str, refusal: str) -> None:
    """Raises unless someone at a terminal says yes."""
    if sys.stdin.isatty():
        notify(f"{question} [y/N]")
        if sys.stdin.readline().strip().lower() in ("y", "yes"):
            return
    raise CharRNNError(refusal)


def _read(sources: Sequence[str], reading: ReadingOptions) -> "Reading":
    with progress_bar() as report:
        return engine.read(sources, notify=notify, report=report, **asdict(reading))


def _corpus_facts(corpus: "Reading") -> dict[str, object]:
    return {
        "characters": corpus.characters,
        "mode": corpus.mode,
        "items": corpus.items,
        "encoding": corpus.encoding,
        "symbols": len(corpus.alphabet),
        "alphabet": corpus.alphabet,
        "columns": list(corpus.columns),
        "sheets": list(corpus.sheets),
        "credit": corpus.credit,
    }


def _model_facts(model: str, counting: bool, corpus: str | None) -> dict[str, object]:
    loaded = load(model)
    record = loaded.record
    shape = record.shape
    return {
        "format": loaded.format,
        "mode": record.mode,
        **run_facts(record),
        "lookups": shape.has_lookups,
        "cell": shape.cell,
        "layers": shape.layers,
        "hidden": shape.hidden,
        "ngrams": shape.ngrams,
        "weights": shape.weights,
        "plan": str(record.plan),
        "finished": record.progress.finished,
        "counting_loss": loaded.counting_loss(corpus) if counting else record.counting_loss,
        "corpus": record.source.path or None,
        "credit": loaded.credit,
        "alphabet": record.alphabet,
    }


COMMANDS = (info, text, list_, export, notes, rename, delete)
