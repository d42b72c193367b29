"""The runs that are shown beside the open one, and those still to be trained for a comparison."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from charrnn.engine.analysis import export
from charrnn.engine.analysis.side_by_side import side_by_side
from charrnn.engine.protocol.events import Overlaid
from charrnn.engine.session.workspace import Workspace
from charrnn.engine.storage import model_file
from charrnn.engine.values.options import Variation

if TYPE_CHECKING:
    from charrnn.engine.training.design import Design


class Comparison:
    """Owns the overlaid runs. With a variation it also owns a queue of runs, which are opened and trained in turn."""

    def __init__(
        self, others: Sequence[Path] = (), variation: Variation | None = None, queue: Sequence["Design"] = ()
    ) -> None:
        self._others = [(path, model_file.read_record(path)) for path in others]
        self._variation, self._queue = variation, deque(queue)

    @property
    def has_more(self) -> bool:
        return bool(self._queue)

    def next_design(self, finished: Workspace) -> "Design | None":
        """The next run to train, if there is one. `finished` then joins those that are overlaid."""
        if not self._queue:
            return None
        self._others.append((finished.path, finished.record))
        return self._queue.popleft()

    def overlaid(self, workspace: Workspace) -> Overlaid:
        if not self._others and not self._variation:
            return Overlaid(())
        *others, own = side_by_side([*self._others, (workspace.path, workspace.record)], self._variation)
        return Overlaid(tuple(others), own)

    def losses(self, workspace: Workspace, ending: str) -> str:
        """What the chart shows, as a .csv or an .svg."""
        overlaid = self.overlaid(workspace)
        if overlaid.own:
            return export.comparison(ending, [*overlaid.runs, overlaid.own])
        return export.loss_history(ending, workspace.path.stem, workspace.record)
