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
from charrnn.engine.protocol.events import Answered, Emit, ItemsFound, Unanswered
from charrnn.engine.session.chores import Chores
from charrnn.engine.session.generator import Generator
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
        try:
            self._emit(Answered(question, (yield from self._job(question, workspace, generator))))
        except CharRNNError as error:
            self._emit(Unanswered(question, f"{error}."))

    def _job(self, question: do.Question, workspace: Workspace, generator: Generator) -> Sliced[object]:
        shown, sampling = generator.shown, generator.controls.sampling

        def excerpts(length: int) -> str:
            return workspace.split.corpus.excerpts(length) if workspace.split else shown.text

        match question:
            case do.Explain():
                return explain_at(shown, generator.view.select(shown))
            case do.MeasureMemory():
                return self._measure_memory(question, workspace)
            case do.SearchUnits(like, regex):
                return units.rank_units(
                    workspace.stepper(), excerpts(units.MOST_READ // 2), like, regex, False
                )
            case do.MeasureGates():
                return gate_saturation(workspace.stepper(), excerpts(_GATES_READ))
            case do.CompareTemperatures():
                return _compare_temperatures(question, generator.stream, sampling.temperature)
            case do.FindItems(order):
                return _find_items(question, workspace, generator.stepper_for(order), sampling)
            case do.Suggest(before, offered):
                stepper = generator.stepper_for(Order(prefix=before))
                return lines.suggest(stepper, before, _SUGGESTIONS, sampling, choose_seed(), offered)
        raise NotImplementedError(question)

    def _measure_memory(self, question: do.MeasureMemory, workspace: Workspace) -> Sliced[object]:
        def report(doing: str, fraction: float) -> None:
            self._emit(Unanswered(question, f"{doing}… {fraction:.0%}"))

        import_pytorch(report)
        from charrnn.engine.analysis import memory

        if question.models:
            return memory.measure(memory.saved_subjects([Path(model) for model in question.models]), report)
        if not (text := workspace.split and workspace.split.heldout_text(memory.MOST_READ)):
            raise CharRNNError(
                "This needs held-out text, and this model has none at hand. Open a corpus with o"
            )
        return memory.measure(
            [memory.Subject(workspace.path, workspace.record, workspace.weights, text)], report
        )


def _compare_temperatures(question: do.CompareTemperatures, stream: Stream, knob: float) -> Sliced[object]:
    stepper, texts = stream.transcript.stepper, {}
    for each in (knob / 2, knob, knob * 1.75) if knob else (0.0, 0.5, 1.0):
        texts[each] = yield from items.short_sample(
            stepper, stream.prime, question.length, Sampling(each), question.seed
        )
    return texts


def _find_items(
    question: do.FindItems, workspace: Workspace, stepper: Stepper, sampling: Sampling
) -> Sliced[object]:
    while workspace.studying:
        workspace.study()
        yield
    known, is_list = workspace.marker.known, workspace.record.is_list
    whole = None if is_list else question.order.whole or stepper.form.whole
    order = items.fitted(replace(question.order, whole=whole), workspace.alphabet, workspace.notify)
    wanted = question.count or question.pages * _A_PAGE["relatives" if order.like else whole]
    found = yield from items.find_items(stepper, order, wanted, sampling, choose_seed(), known)
    if is_list and not order.like:  # relatives come nearest first
        found.sort(key=str.casefold)
    nearest = (yield from known.nearest(found)) if known else []
    note = "The list is not at hand, so some of these may be in it." if is_list and not known else ""
    if len(found) < wanted:
        note = items.shortfall(len(found), wanted)
    return ItemsFound(order, tuple(found), tuple(nearest), sampling.temperature, note)
