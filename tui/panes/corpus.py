"""The Corpus pane: what there is to open, and a card about the one in use or under the highlight."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from charrnn.corpora.catalogue import CORPORA, READY_MODELS, BuiltIn
from charrnn.engine.common.display import amount, clock
from charrnn.engine.common.modes import Mode
from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol.events import (
    ColumnsFound,
    ConfirmationNeeded,
    CorpusMissing,
    Event,
    Loading,
    ModelOpened,
    RunsListed,
)
from charrnn.tui.dialogs.prompts import Ask, Choices, Choose, Confirm
from charrnn.tui.panes.corpus_card import Card
from charrnn.tui.panes.main_pane import MainPane
from charrnn.tui.state import AppState, Send, any_of
from charrnn.tui.widgets.painted import fit


@dataclass(frozen=True)
class Entry:
    name: str
    kind: Literal["corpus", "ready", "run", "file"]
    note: str
    about: str


_OWN_FILE = Entry("your own file…", "file", "o", "A text, a document, a table, an archive or a folder.")


class CorpusPane(MainPane):
    BINDINGS = [
        Binding(
            "f",
            "app.pane('corpus', 'fine_tune')",
            "Fine-tune",
            tooltip="Train the highlighted or open model on another text",
        ),
        Binding("f2", "app.pane('corpus', 'rename')", "Rename", tooltip="Rename the highlighted run"),
        Binding(
            "delete",
            "app.pane('corpus', 'delete')",
            "Delete",
            tooltip="Delete the highlighted run, after asking",
        ),
    ]

    def __init__(self, state: AppState, send: Send) -> None:
        super().__init__(state, send)
        self.choices, self.card = Choices(markup=False, compact=True), Card(state)
        self.entries: dict[str, Entry] = {}
        self._in_use: str | None = None

    def compose(self) -> ComposeResult:
        self.caption("Corpus")
        yield self.choices
        yield self.card

    @property
    def highlighted(self) -> Entry | None:
        option = self.choices.highlighted_option
        return self.entries.get(option.id or "") if option else None

    def show(self, news: list[Event]) -> None:
        for event in news:
            match event:
                case ModelOpened():
                    self.card.about = ""
                    self.caption(f"Corpus · {Path(event.corpus).name or 'not known'}", "f fine-tune")
                case ColumnsFound():
                    self._choose_column(event)
                case ConfirmationNeeded(command, question, detail):
                    self._send_if_agreed(Confirm(question, detail), command)
                case CorpusMissing(path):
                    self._find_corpus(path)
        if any_of(news, RunsListed, ModelOpened):
            self._fill(follow=any_of(news, ModelOpened))
        if any_of(news, Loading, ModelOpened):
            self.card.repaint()

    def on_resize(self) -> None:
        self._fill()

    def on_option_list_option_highlighted(self) -> None:
        entry = self.highlighted
        browsing = entry and self.choices.has_focus and _key(entry) != self._in_use
        self.card.about = entry.about if entry and browsing else ""
        self.card.repaint()

    def on_descendant_blur(self) -> None:
        self.card.about = ""
        self.card.repaint()

    def on_option_list_option_selected(self) -> None:
        if (entry := self.highlighted) is None:
            return
        if entry.kind == "file":
            self.action_open()
        elif entry.kind == "corpus":
            self._train_on(entry.name, kind="corpus")
        else:
            self.send(do.Open(entry.name, kind="model"))

    def action_open(self, parent: str | None = None) -> None:
        heading = f"Fine-tune {Path(parent).stem} on a text" if parent else "Open a text, a table or a model"
        self._pick(heading, lambda path: self._train_on(str(path), parent))

    def action_fine_tune(self) -> None:
        entry, model = self.highlighted, self.state.model
        if entry and entry.kind in ("ready", "run"):
            self.action_open(entry.name)
        elif model and entry and entry.kind == "corpus" and entry.name != model.corpus:
            self._train_on(entry.name, model.path, kind="corpus")
        elif model:
            self.action_open(model.path)

    def action_switch_mode(self) -> None:
        request, model = self.state.retraining(), self.state.model
        if request and model:
            other: Mode = "text" if model.mode == "list" else "list"
            self.send(replace(request, options=replace(request.options, mode=other)))

    def action_rename(self) -> None:
        if name := self._highlighted_run():
            ask = Ask(f"Rename {name}", value=name)
            self.app.push_screen(ask, lambda new: self.send(do.Rename(name, new.strip())) if new else None)

    def action_delete(self) -> None:
        if name := self._highlighted_run():
            self._send_if_agreed(
                Confirm("Delete this run?", f"{name} will be gone for good."), do.Delete(name)
            )

    def _train_on(
        self, source: str, parent: str | None = None, kind: Literal["corpus"] | None = None
    ) -> None:
        """What was set for reading the last corpus does not carry over to another."""
        self.state.options = replace(
            self.state.options, mode=None, encoding=None, column=None, raw=False, scratch=False
        )
        self.send(do.Open(source, self.state.options, parent, kind=kind))

    def _choose_column(self, found: ColumnsFound) -> None:
        def chosen(index: int | None) -> None:
            if index is not None:
                name = (*(name for name, _ in found.columns), None)[index]
                self.send(
                    replace(
                        found.request, options=replace(found.request.options, column=name, raw=name is None)
                    )
                )

        width = min(20, max(cell_len(name) for name, _ in found.columns))
        rows = [f"{fit(name, width)}  {' · '.join(values)}" for name, values in found.columns]
        self.app.push_screen(
            Choose("Which column is the text?", [*rows, "(the whole file, as it is)"]), chosen
        )

    def _find_corpus(self, gone: str) -> None:
        heading = f"Where is {Path(gone).name} now?"
        self._pick(heading, lambda path: self.send(do.ToggleTraining(self.state.options, path)))

    def _send_if_agreed(self, question: Confirm, command: do.Command) -> None:
        self.app.push_screen(question, lambda agreed: self.send(command) if agreed else None)

    def _pick(self, heading: str, picked: Callable[[Path], None]) -> None:
        from charrnn.tui.dialogs.open_file import OpenDialog  # not needed for the first frame

        self.app.clear_notifications()  # they would cover its buttons
        self.app.push_screen(OpenDialog(heading), lambda path: picked(path) if path else None)

    def _highlighted_run(self) -> str | None:
        entry = self.highlighted
        if entry and entry.kind == "run":
            return entry.name
        self.notify("First highlight one of your runs, under Yours in the Corpus pane.")
        return None

    def _groups(self) -> dict[str, list[Entry]]:
        built_in, downloads = [], []
        for name, entry in CORPORA.items():
            about = f"{entry.about}. {entry.credit}."
            if isinstance(entry, BuiltIn):
                built_in.append(Entry(name, "corpus", "", about))
            else:
                note = "✓" if name in self.state.listed.downloaded else amount(entry.size, "B")
                downloads.append(Entry(name, "corpus", note, about))
        models = [
            Entry(name, "ready", "", f"{entry.about}. f fine-tunes it on your text. {entry.credit}.")
            for name, entry in READY_MODELS.items()
        ]
        runs = []
        for run in self.state.listed.runs:
            when = time.strftime("%d %b %H:%M", time.localtime(run.modified))
            note = "" if run.heldout_loss is None else f"{run.heldout_loss:.2f}"
            if run.state == "training":
                model, status = self.state.model, self.state.training
                is_ours = (
                    model and model.name == run.name and not (status and status.elsewhere)
                )  # the title has its time
                note = "●" if run.seconds_left is None or is_ours else f"● {clock(run.seconds_left)}"
            runs.append(
                Entry(
                    run.name,
                    "run",
                    note,
                    f"{', '.join(run.facts())}, {when}\nf fine-tune · f2 rename · del delete",
                )
            )
        return {
            "Yours": [_OWN_FILE, *runs],
            "Ready-made models": models,
            "Built in": built_in,
            "Download": downloads,
        }

    def _fill(self, follow: bool = False) -> None:
        before, opened, width = self.highlighted, self.state.model, max(12, self.size.width - 3)
        groups = self._groups()
        self.entries = {_key(entry): entry for entries in groups.values() for entry in entries}
        in_use = []
        if opened:
            own = f"corpus {opened.corpus}"
            in_use = [
                f"ready {opened.name}",
                f"run {opened.name}",
                *([own] if opened.corpus in CORPORA else []),
            ]
        self._in_use = next((key for key in in_use if key in self.entries), None)
        options = []
        for title, entries in groups.items():
            options.append(Option(Content.styled(title, "bold"), disabled=True))
            for entry in entries:
                mark = "▸" if _key(entry) in in_use else " "
                name = fit(f"{mark} {entry.name}", width - len(entry.note) - 1)
                options.append(Option(Content.assemble(name, " ", (entry.note, "dim")), _key(entry)))
        if not follow and [(each.id, each.prompt) for each in options] == [
            (each.id, each.prompt) for each in self.choices.options
        ]:
            return
        self.choices.set_options(options)
        wanted = _key(before) if before and _key(before) in self.entries and not follow else self._in_use
        with self.choices.prevent(OptionList.OptionHighlighted):
            self.choices.highlighted = self.choices.get_option_index(wanted) if wanted else 1


def _key(entry: Entry) -> str:
    return f"{entry.kind} {entry.name}"
