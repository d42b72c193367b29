"""Long jobs that each answer one question about the open model, with one event."""

from charrnn.engine.analysis import units
from charrnn.engine.analysis.activations import gate_saturation
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Emit, GatesMeasured, ItemsFound, TemperaturesCompared, UnitsRanked
from charrnn.engine.session.marks import ItemMarker
from charrnn.engine.session.stream import Stream
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.values.order import Order
from charrnn.engine.values.settings import Sampling, choose_seed
from charrnn.engine.writing import items

_COMPARED = 600  # characters at each temperature
_GATES_READ = 2500  # characters
_ITEMS, _RELATIVES = 100, 24


def search_units(workspace: Workspace, shown: str, command: do.SearchUnits, emit: Emit) -> Sliced[None]:
    text = workspace.split.corpus.excerpts(units.MOST_READ // 2) if workspace.split else shown
    ranking = yield from units.rank_units(
        workspace.stepper(), text, command.like, command.regex, command.gates
    )
    emit(UnitsRanked(ranking))


def compare_temperatures(stream: Stream, temperature: float, emit: Emit) -> Sliced[None]:
    texts = []
    for each in (temperature / 2, temperature, temperature * 1.75) if temperature else (0.0, 0.5, 1.0):
        text = yield from items.short_sample(
            stream.transcript.stepper, stream.prime, _COMPARED, Sampling(each), stream.seed
        )
        texts.append((each, text))
    emit(TemperaturesCompared(tuple(texts), stream.seed))


def find_items(
    workspace: Workspace, stepper: Stepper, order: Order, sampling: Sampling, emit: Emit
) -> Sliced[None]:
    marker = workspace.marker
    if not isinstance(marker, ItemMarker):
        raise CharRNNError("This needs a list: open a file with one item a line, or symbol-names")
    while workspace.studying:
        workspace.study()
        yield
    order = items.fitted(order, workspace.alphabet, workspace.notify)
    wanted, known = _RELATIVES if order.like else _ITEMS, marker.known if marker.ready else None
    found = yield from items.find_items(stepper, order, wanted, sampling, choose_seed(), known)
    if not order.like:  # relatives come nearest first
        found.sort(key=str.casefold)
    nearest = (yield from known.nearest(found)) if known else []
    note = "" if known else "The list is not at hand, so some of these may be in it."
    if len(found) < wanted:
        note = items.shortfall(len(found), wanted)
    emit(ItemsFound(order, tuple(found), tuple(nearest), sampling.temperature, note))


def measure_gates(workspace: Workspace, shown: str, emit: Emit) -> Sliced[None]:
    text = workspace.split.corpus.excerpts(_GATES_READ) if workspace.split else shown
    emit(GatesMeasured((yield from gate_saturation(workspace.stepper(), text))))
