"""What there is to open: files, the user's runs, ready-made models and the catalogue."""

import os
from collections.abc import Iterator
from contextlib import suppress

from textual.binding import Binding
from textual.content import Content

from charrnn.corpora.catalogue import CORPORA, READY_MODELS, BuiltIn
from charrnn.engine.common.display import amount, one_line
from charrnn.engine.common.places import user_path
from charrnn.engine.protocol.commands import Open
from charrnn.tui.dialogs.search import Row, Search
from charrnn.tui.state import AppState

_MOST_FILES = 200
_MOST_AT_FIRST = 10  # until something is typed, so that the rest of the list is in sight


class Library(Search[Open]):
    BINDINGS = [Binding("tab", "complete", priority=True)]
    KEYS = "↑↓ choose · tab looks into a folder · enter opens · esc cancels"

    def __init__(self, heading: str, state: AppState, with_models: bool) -> None:
        super().__init__(heading, "Type the path of a text, list, table, document, chat or folder")
        self._state, self._with_models = state, with_models

    def action_complete(self) -> None:
        if self.highlighted and self.highlighted.source:
            self.typed.value = self.highlighted.source
            self.typed.action_end()

    def rows(self, typed: str) -> Iterator[Row[Open]]:
        yield from _files(typed)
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


def _files(typed: str) -> Iterator[Row[Open]]:
    """The path that is typed, and those that it could be the start of. os.path takes any text without raising."""
    folder, start = os.path.split(typed)
    paths = [typed] if typed and os.path.lexists(user_path(typed)) else []
    with suppress(OSError, ValueError):
        names = sorted(os.listdir(user_path(folder or ".")), key=str.lower)  # noqa: PTH208
        near = (name for name in names if name != start and name.lower().startswith(start.lower()))
        paths += (os.path.join(folder, name) for name in near if start or not name.startswith("."))  # noqa: PTH118
    most = _MOST_FILES if typed else _MOST_AT_FIRST
    heading = "Your files" + f" ({most} of {len(paths)}: type to find others)" * (len(paths) > most)
    for path in paths[:most]:
        is_folder = os.path.isdir(user_path(path))  # noqa: PTH112
        name = path.rstrip(os.sep) + os.sep if is_folder else path
        yield _row(heading, name, "All of this folder" * is_folder, Open(name))


def _row(heading: str, name: str, about: str, request: Open) -> Row[Open]:
    return Row(heading, name, Content.assemble((f"  {one_line(name):22} ", "bold"), one_line(about)), request)
