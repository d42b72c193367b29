"""What there is to open: a path that is typed, the user's runs, ready-made models and the catalogue."""

import os
from collections.abc import Iterator

from textual.content import Content

from charrnn.corpora.catalogue import CORPORA, READY_MODELS, BuiltIn
from charrnn.engine.common.display import amount, one_line
from charrnn.engine.common.places import user_path
from charrnn.engine.protocol.commands import Open
from charrnn.tui.dialogs.prompts import Row, Search
from charrnn.tui.state import AppState

_OWN = "Your own text"


class Library(Search[Open]):
    """Answers with a request that has no source if the user would rather browse."""

    def __init__(self, heading: str, state: AppState, with_models: bool) -> None:
        super().__init__(heading, "Type the path of a file or folder, or choose below")
        self._state, self._with_models = state, with_models

    def rows(self, typed: str) -> Iterator[Row[Open]]:
        path = typed.strip().strip("'\"")  # a terminal quotes a file that is dropped on it
        if path and os.path.lexists(user_path(path)):
            kind = "Learn all of this folder" if os.path.isdir(user_path(path)) else "Open this file"  # noqa: PTH112
            yield _row(_OWN, typed, kind, Open(path))
        yield _row(_OWN, "Browse…", "A text, a list, a document, a table, a chat or a folder", Open())
        if self._with_models:
            for run in self._state.listed.runs:
                yield _row("Your runs", run.name, ", ".join(run.facts()[:2]), Open(run.name, kind="model"))
            for name, model in READY_MODELS.items():
                yield _row("Ready-made models", name, model.about, Open(name, kind="model"))
        for name, corpus in CORPORA.items():
            if isinstance(corpus, BuiltIn):
                yield _row("Built in", name, corpus.about, Open(name, kind="corpus"))
            else:
                size = "downloaded" if name in self._state.listed.downloaded else amount(corpus.size, "B")
                yield _row("To download", name, f"{corpus.about} ({size})", Open(name, kind="corpus"))

    def footnote(self, chosen: Open | None) -> str:
        if chosen is None:
            return "There is no such file, and nothing here has that name."
        entry = (CORPORA | READY_MODELS).get(chosen.source or "") if chosen.kind else None
        return f"{entry.credit}." if entry else ""


def _row(heading: str, name: str, about: str, request: Open) -> Row[Open]:
    return Row(heading, name, Content.assemble((f"  {one_line(name):20} ", "bold"), one_line(about)), request)
