"""Long jobs that each answer one question about the open model, with one event."""

from dataclasses import replace
from pathlib import Path

from charrnn.engine.analysis import units
from charrnn.engine.analysis.activations import gate_saturation
from charrnn.engine.analysis.why import explain_at
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol import events
from charrnn.engine.protocol.events import (
    Answer,
    Emit,
)
from charrnn.engine.session.chores import Chores
from charrnn.engine.session.generator import Generator
from charrnn.engine.session.marks import ItemMarker
from charrnn.engine.session.opening import import_pytorch
from charrnn.engine.session.stream import Stream
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.values.order import Order
from charrnn.engine.values.settings import Sampling, choose_seed
from charrnn.engine.writing import items, lines

_GATES_READ = 2500  # characters
_A_PAGE = {None: 100, "relatives": 24, "line": 40, "sentence": 24, "record": 8}  # None for a list's items
_SUGGESTIONS = 5


class Questions(Chores):
    """Owns the questions that are being answered. A new one replaces an older one of its kind."""

    def __init__(self, emit: Emit) -> None:
        super().__init__()
        self._emit = emit

    def ask(self, question: do.Question, workspace: Workspace, generator: Generator) -> None:
        self.start(type(question).__name__, self._answer(question, workspace, generator))

    def _answer(self, question: do.Question, workspace: Workspace, generator: Generator) -> Sliced[None]:
        while generator.is_reading:
            yield
        sampling = generator.controls.sampling
        match question:
            case do.Explain():
                job = _explain(question, generator)
            case do.MeasureMemory():
                job = _measure_memory(question, workspace, self._emit)
            case do.SearchUnits():
                job = _search_units(question, workspace, generator.shown.text)
            case do.TraceUnits(traced):
                return self._emit(generator.view.trace(generator.shown, traced))
            case do.MeasureGates():
                job = _measure_gates(question, workspace, generator.shown.text)
            case do.CompareTemperatures():
                job = _compare_temperatures(question, generator.stream, sampling.temperature)
            case do.FindItems():
                job = _find_items(question, workspace, generator.stepper_for(question.order), sampling)
            case do.Suggest():
                job = _suggest(question, generator.stepper_for(Order(prefix=question.before)), sampling)
        try:
            self._emit((yield from job))
        except CharRNNError as error:
            self._emit(events.Unanswered(question, f"{error}."))


def _explain(question: do.Explain, generator: Generator) -> Sliced[Answer]:
    why = yield from explain_at(generator.shown, generator.view.select(generator.shown))
    return events.Explained(question, why)


def _measure_memory(question: do.MeasureMemory, workspace: Workspace, emit: Emit) -> Sliced[Answer]:
    def report(doing: str, fraction: float) -> None:
        emit(events.Unanswered(question, f"{doing}… {fraction:.0%}"))

    import_pytorch(report)
    from charrnn.engine.analysis import memory

    if question.models:
        subjects = memory.saved_subjects([Path(model) for model in question.models])
    else:
        text = workspace.split and workspace.split.heldout_text(memory.MOST_READ)
        if not text:
            raise CharRNNError(
                "This needs held-out text, and this model has none at hand. Open a corpus with o"
            )
        subjects = [memory.Subject(workspace.path, workspace.record, workspace.weights, text)]
    return events.MemoryMeasured(question, (yield from memory.measure(subjects, report)))


def _search_units(question: do.SearchUnits, workspace: Workspace, shown: str) -> Sliced[Answer]:
    text = workspace.split.corpus.excerpts(units.MOST_READ // 2) if workspace.split else shown
    ranking = yield from units.rank_units(
        workspace.stepper(), text, question.like, question.regex, question.gates
    )
    return events.UnitsRanked(question, ranking)


def _measure_gates(question: do.MeasureGates, workspace: Workspace, shown: str) -> Sliced[Answer]:
    text = workspace.split.corpus.excerpts(_GATES_READ) if workspace.split else shown
    return events.GatesMeasured(question, (yield from gate_saturation(workspace.stepper(), text)))


def _compare_temperatures(
    question: do.CompareTemperatures, stream: Stream, temperature: float
) -> Sliced[Answer]:
    texts = []
    for each in (temperature / 2, temperature, temperature * 1.75) if temperature else (0.0, 0.5, 1.0):
        text = yield from items.short_sample(
            stream.transcript.stepper, stream.prime, question.length, Sampling(each), question.seed
        )
        texts.append((each, text))
    return events.TemperaturesCompared(question, tuple(texts))


def _suggest(question: do.Suggest, stepper: Stepper, sampling: Sampling) -> Sliced[Answer]:
    found = yield from lines.suggest(
        stepper, question.before, _SUGGESTIONS, sampling, choose_seed(), question.offered
    )
    return events.Suggested(question, tuple(found))


def _find_items(
    question: do.FindItems, workspace: Workspace, stepper: Stepper, sampling: Sampling
) -> Sliced[Answer]:
    while workspace.studying:
        workspace.study()
        yield
    marker, is_list = workspace.marker, workspace.record.is_list
    known = marker.known if isinstance(marker, ItemMarker) and marker.ready else None
    order = (
        question.order
        if is_list
        else replace(question.order, whole=question.order.whole or stepper.form.whole)
    )
    order = items.fitted(order, workspace.alphabet, workspace.notify)
    wanted = question.count or _A_PAGE["relatives" if order.like else order.whole]
    found = yield from items.find_items(stepper, order, wanted, sampling, choose_seed(), known)
    if is_list and not order.like:  # relatives come nearest first
        found.sort(key=str.casefold)
    nearest = (yield from known.nearest(found)) if known else []
    note = "The list is not at hand, so some of these may be in it." if is_list and not known else ""
    if len(found) < wanted:
        note = items.shortfall(len(found), wanted)
    return events.ItemsFound(question, order, tuple(found), tuple(nearest), sampling.temperature, note)
