"""Which views each tab has. Each is imported when first needed, so that the first frame does not wait for all."""

from collections.abc import Sequence
from pkgutil import resolve_name

from charrnn.tui.widgets.view import View

TABS = {
    "Watch": ["watch.panes:WatchView"],
    "Write": ["write.piece:PieceView", "write.items:ItemsView"],
    "Learn": ["learn.view:LearnView"],
    "Inside": [
        "inside.why:WhyView",
        "widgets.memory_view:MemoryView",
        "inside.units:UnitsView",
        "inside.gates:GatesView",
    ],
    "Compare": [
        "compare.runs:RunsView",
        "compare.runs:ComparedMemoryView",
        "compare.replay:ReplayView",
        "compare.temperatures:TemperaturesView",
    ],
}


def views_of(tab: str) -> Sequence[type[View]]:
    return [resolve_name(f"charrnn.tui.{view}") for view in TABS[tab]]
