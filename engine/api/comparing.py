"""Comparing runs: their losses, and how far back they remember."""

import logging
import signal
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Unpack

from charrnn.engine.analysis import export
from charrnn.engine.analysis.figures import memory_figure
from charrnn.engine.analysis.side_by_side import side_by_side
from charrnn.engine.api.training import drive
from charrnn.engine.common.errors import Notify, Report, quiet
from charrnn.engine.common.places import Place, Sources, user_path
from charrnn.engine.common.slices import finish
from charrnn.engine.reading.normalising import normalised
from charrnn.engine.storage import atomic, model_file, paths
from charrnn.engine.text.alphabet import name_skipped
from charrnn.engine.values.memory import Memory
from charrnn.engine.values.options import OptionKeywords, Variation, options_from
from charrnn.engine.values.record import Record
from charrnn.engine.values.runs import ComparedRun

_log = logging.getLogger("charrnn")


def compare(
    corpus: Sources,
    vary: str,
    output: Place = None,
    *,
    force: bool = False,
    parent: Place = None,
    notify: Notify = _log.info,
    report: Report = quiet,
    on_stop: Callable[[int], None] = signal.raise_signal,
    **keywords: Unpack[OptionKeywords],
) -> tuple[ComparedRun, ...]:
    """Train runs that differ in one setting. `vary` is like "cell=lstm,gru,rnn"; `output` is an .svg or a .csv."""
    variation, options, path = Variation.parse(vary), options_from(keywords), _checked(output, force)
    from charrnn.engine.training.start_or_resume import start_run
    from charrnn.engine.training.variants import design_comparison

    signals: list[int] = []
    runs = []
    for design in design_comparison(
        corpus, options, variation, notify, paths.find_model(parent) if parent else None, report
    ):
        model = drive(start_run(design, notify), notify, report, on_stop=signals.append)
        runs.append((model.path, model.record))
        if signals:
            on_stop(signals[0])
            break
    return _written(side_by_side(runs, variation), path, force, runs)


def overlay(
    models: Sequence[str | Path], output: Place = None, *, force: bool = False
) -> tuple[ComparedRun, ...]:
    """The same comparison, of saved runs that share a split."""
    runs = [(path, model_file.read_record(path)) for path in map(paths.find_model, models)]
    return _written(side_by_side(runs), _checked(output, force), force, runs)


def memory(
    models: Sources,
    text: str | Iterable[str] | None = None,
    output: Place = None,
    *,
    force: bool = False,
    notify: Notify = _log.warning,
    report: Report = quiet,
) -> tuple[Memory, ...]:
    """How far back each model remembers, on `text` or else on its held-out text. `output` is an .svg."""
    path = _checked(output, force, (".svg",))
    files = [paths.find_model(each) for each in ([models] if isinstance(models, str | Path) else models)]
    from charrnn.engine.analysis.memory import MOST_READ, measure, saved_subjects  # imports PyTorch

    if text is not None:
        text = "".join(islice(chain.from_iterable(normalised(text)), MOST_READ))
    subjects = saved_subjects(files, text)
    unknown = {char for each in subjects for char in set(each.text) - set(each.record.alphabet)}
    name_skipped(sorted(unknown), notify)
    if len({each.text for each in subjects}) > 1:
        notify("Each is measured on its own held-out text. To compare them on one text, give --text.")
    found = finish(measure(subjects, report))
    if path:
        export.write_bytes(path, force, memory_figure(found).encode(), *files)
    return found


def _checked(output: Place, force: bool, endings: tuple[str, ...] = (".svg", ".csv")) -> Path | None:
    """Before any work, so that none is wasted."""
    if not output:
        return None
    export.require_ending(path := user_path(output), endings)
    atomic.refuse_to_replace(path, force)
    return path


def _written(
    compared: tuple[ComparedRun, ...], path: Path | None, force: bool, runs: list[tuple[Path, Record]]
) -> tuple[ComparedRun, ...]:
    if path:
        content = export.comparison(path.suffix.lower(), compared)
        export.write_bytes(path, force, content.encode(), *runs[0][1].source.paths)
    return compared
