"""The words on the borders of the Watch tab's panes."""

from charrnn.engine.common.display import amount
from charrnn.engine.protocol.events import StreamChanged, TrainingUpdated
from charrnn.tui.state import AppState
from charrnn.tui.widgets.text_view import SOURCES

_NEARBY = 400  # characters for which the latest copy's source stays on show


def title(state: AppState) -> str:
    """What is on show, and which network wrote or read it."""
    if not (state.model and state.stream):
        return "Generator"
    shape = state.model.record.shape
    weights = f"{amount(shape.layer_weights)} weights"
    if shape.has_lookups:
        weights += f" + {amount(shape.lookup_weights)} in look-ups"
    return f"{SOURCES[state.stream.source]} · {shape} · {weights}"


def hint(state: AppState, stream: StreamChanged) -> str:
    """The one thing most worth saying about the text now."""
    cursor, weights = state.cursor, f"{stream.weights} weights"
    for mark in () if stream.paused and cursor is None else reversed(state.marked.marks):
        is_near = mark.end > len(state.text) - _NEARBY if cursor is None else mark.start <= cursor < mark.end
        if is_near and mark.kind == "loop":
            return f"It is repeating itself: press + for more variety · {weights}"
        if is_near and mark.kind == "copied":
            return f"underlined: copied from {mark.source} · {weights}"
    if stream.source != "generated":
        return "←→ move · enter writes on from here · space returns to the stream"
    if stream.paused:
        return "paused · space continues · ←→ move · enter rewrites · 4 says why"
    parts = [f"clamped {clamp}" for clamp in stream.clamps]
    if state.controls.own_words or state.controls.never:
        parts.append("own words only" if state.controls.own_words else "some words barred")
    if state.by_surprise:
        parts.append("redder: more surprising")
    if state.has_items:
        parts.append("press 2 for new ones")
    if (share := state.marked.share) is not None:
        parts.append(
            f"{share:.0%} {'in the list, and dimmed' if state.is_list else 'copied from the corpus'}"
        )
    return " · ".join([*parts, weights])


def of_corpus(state: AppState) -> tuple[str, str]:
    """The part of a table that was taken, and a warning."""
    if not (corpus := state.model and state.model.corpus):
        return "Corpus", ""
    taken = [step.partition(" ")[2] for step in corpus.steps if step.startswith(("column ", "where "))]
    return " · ".join(["Corpus", *taken]), "too little to learn from" * corpus.is_tiny


def training_hint(status: TrainingUpdated) -> str:
    if status.elsewhere:
        return "following, read-only"
    return {"training": "", "paused": "paused · t continues", "finished": "t trains more"}[status.state]
