"""Long jobs that each answer one question about the open model, with one event."""

from itertools import islice

from charrnn.engine.analysis import units
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.settings import Sampling, choose_seed
from charrnn.engine.common.slices import Sliced
from charrnn.engine.network import items
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import Emit, ItemsFound, TemperaturesCompared, UnitsRanked
from charrnn.engine.session.marks import ItemMarker
from charrnn.engine.session.stream import Stream
from charrnn.engine.session.workspace import Workspace

_COMPARED = 600  # characters at each temperature
_ITEMS = 100


def search_units(workspace: Workspace, shown: str, command: do.SearchUnits, emit: Emit) -> Sliced[None]:
    text = workspace.split.corpus.excerpts(units.MOST_READ // 2) if workspace.split else shown
    ranking = yield from units.rank_units(workspace.stepper(), text, command.like, command.regex)
    emit(UnitsRanked(ranking))


def compare_temperatures(stream: Stream, temperature: float, emit: Emit) -> Sliced[None]:
    texts = []
    for each in (temperature / 2, temperature, temperature * 1.75) if temperature else (0.0, 0.5, 1.0):
        text = ""
        pieces = items.short_sample(
            stream.transcript.stepper, stream.prime, _COMPARED, Sampling(each), stream.seed
        )
        while some := "".join(islice(pieces, 64)):
            text += some
            yield
        texts.append((each, text))
    emit(TemperaturesCompared(tuple(texts), stream.seed))


def find_items(workspace: Workspace, stream: Stream, sampling: Sampling, emit: Emit) -> Sliced[None]:
    marker = workspace.marker
    if not isinstance(marker, ItemMarker):
        raise CharRNNError("This needs a list: open a file with one item a line, or symbol-names")
    while workspace.studying:
        workspace.study()
        yield
    stepper = stream.transcript.stepper
    found = yield from items.find_items(stepper, stream.prime, _ITEMS, sampling, choose_seed(), marker.known)
    note = "" if marker.ready else "The list is not at hand, so some of these may be in it."
    if len(found) < _ITEMS:
        note = items.shortfall(len(found), _ITEMS)
    emit(ItemsFound(tuple(sorted(found, key=str.casefold)), sampling.temperature, note))
