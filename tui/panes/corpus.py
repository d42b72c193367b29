"""The Corpus pane: what there is to open, and a card about the one in use or under the highlight."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from charrnn.corpora.catalogue import CORPORA, READY_MODELS, BuiltIn
from charrnn.engine.common.display import amount, one_line
from charrnn.engine.protocol.events import Event, Listed, Loading, Opened
from charrnn.tui.dialogs.prompts import Choices
from charrnn.tui.widgets.painted import Line, Painted, bar, fit
from charrnn.tui.widgets.pane import Pane
from charrnn.tui.widgets.wrapping import Wrapped


@dataclass(frozen=True)
class Entry:
    name: str
    kind: Literal["corpus", "ready", "run", "file"]
    note: str
    about: str


_OWN_FILE = Entry("your own file…", "file", "o", "Any text file, a folder of them, or a column of a table.")


class Card(Painted):
    opened: Opened | None = None
    load = Loading("Starting")
    about = ""  # of the highlighted entry, while the user is choosing

    def paint(self, width: int, height: int) -> Iterator[Line]:
        pens, opened = self.palette, self.opened
        yield [Segment("─" * width, pens.faint)]
        if self.load.doing:
            yield [Segment(fit(f"{self.load.doing}…", width), pens.strong)]
            if self.load.fraction:
                yield [
                    Segment(bar(self.load.fraction, width - 5), pens.accent),
                    Segment(f"{self.load.fraction:5.0%}", pens.text),
                ]
                yield [Segment("esc cancels", pens.muted)]
        elif self.about:
            yield from ([Segment(line, pens.text)] for line in Wrapped(width, self.about).lines())
        elif opened:
            yield from self._facts(opened, width, rows=max(1, (height - 3) // 2))

    def _facts(self, opened: Opened, width: int, rows: int) -> Iterator[Line]:
        pens = self.palette
        size = f"{opened.items:,} items · list" if opened.items else f"{opened.characters or 0:,} characters"
        yield [Segment(fit(size if opened.characters else "Corpus not at hand", width), pens.strong)]
        encoding = opened.encoding and f" · {opened.encoding}"
        yield [Segment(fit(f"{len(opened.alphabet):,} symbols{encoding}", width), pens.text)]
        # Letters beyond ASCII come first: they show whether the encoding was read rightly.
        symbols = sorted(
            opened.alphabet.replace(" ", ""), key=lambda char: (not char.isalpha(), char.isascii())
        )
        for text, pen in (("".join(symbols[:400]), pens.accent), (opened.preview.strip(), pens.muted)):
            yield from ([Segment(line, pen)] for line in Wrapped(width, one_line(text)).lines()[:rows])


class CorpusPane(Pane):
    BINDINGS = [
        Binding(
            "f",
            "app.fine_tune",
            "Fine-tune",
            show=False,
            tooltip="Train the open model on the highlighted corpus or a file",
        ),
        Binding("f2", "app.rename", "Rename", show=False, tooltip="Rename the highlighted run"),
        Binding(
            "delete", "app.delete", "Delete", show=False, tooltip="Delete the highlighted run, after asking"
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.choices, self.card = Choices(markup=False, compact=True), Card()
        self.listed = Listed((), ())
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

    def show(self, events: list[Event]) -> None:
        news = [event for event in events if isinstance(event, Listed | Opened | Loading)]
        for event in news:
            if isinstance(event, Loading):
                self.card.load = event
                continue
            if isinstance(event, Listed):
                self.listed = event
            else:
                self.card.opened, self.card.about = event, ""
                self.caption(f"Corpus · {Path(event.corpus).name or 'not known'}")
            self._fill(follow=isinstance(event, Opened))
        if news:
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

    def _groups(self) -> dict[str, list[Entry]]:
        built_in, downloads = [], []
        for name, entry in CORPORA.items():
            about = f"{entry.about}. {entry.credit}."
            if isinstance(entry, BuiltIn):
                built_in.append(Entry(name, "corpus", "", about))
            else:
                note = "✓" if name in self.listed.downloaded else amount(entry.size, "B")
                downloads.append(Entry(name, "corpus", note, about))
        models = [
            Entry(name, "ready", "", f"{entry.about}. {entry.credit}.")
            for name, entry in READY_MODELS.items()
        ]
        for run in self.listed.runs:
            when = time.strftime("%d %b %H:%M", time.localtime(run.modified))
            note = "" if run.heldout_loss is None else f"{run.heldout_loss:.2f}"
            models.append(
                Entry(run.name, "run", note, f"{', '.join(run.facts())}, {when}\nf2 rename · del delete")
            )
        return {"Built in": [*built_in, _OWN_FILE], "Download": downloads, "Models": models}

    def _fill(self, follow: bool = False) -> None:
        before, opened, width = self.highlighted, self.card.opened, max(12, self.size.width - 3)
        groups = self._groups()
        self.entries = {_key(entry): entry for entries in groups.values() for entry in entries}
        in_use = []
        if opened:
            own = f"corpus {opened.corpus}" if opened.corpus in CORPORA else _key(_OWN_FILE)
            in_use = [f"ready {opened.name}", own, f"run {opened.name}"]
        self._in_use = next((key for key in in_use if key in self.entries), None)
        options = []
        for title, entries in groups.items():
            options.append(Option(Content.styled(title, "bold"), disabled=True))
            for entry in entries:
                mark = "▸" if _key(entry) in in_use else " "
                name = fit(f"{mark} {entry.name}", width - len(entry.note) - 1)
                options.append(Option(Content.assemble(name, " ", (entry.note, "dim")), _key(entry)))
        self.choices.set_options(options)
        wanted = _key(before) if before and _key(before) in self.entries and not follow else self._in_use
        with self.choices.prevent(OptionList.OptionHighlighted):
            self.choices.highlighted = self.choices.get_option_index(wanted) if wanted else 1


def _key(entry: Entry) -> str:
    return f"{entry.kind} {entry.name}"
