"""The Corpus pane: what is being learned, how it was read, and how to open something else."""

from collections.abc import Iterator
from pathlib import Path

from rich.segment import Segment

from charrnn.corpora.catalogue import CORPORA
from charrnn.engine.common.display import one_line, plural
from charrnn.engine.protocol.events import ModelOpened
from charrnn.tui.widgets.painted import Line, StateView, bar, fit

_ROOMY = 8  # rows


class Corpus(StateView):
    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, loading, opened = self.palette, self.state.loading, self.state.model
        if loading.doing and loading.fraction:
            yield [
                Segment(bar(loading.fraction, width - 5), styles.accent),
                Segment(f"{loading.fraction:5.0%}", styles.text),
            ]
            yield [Segment("esc", styles.heading), Segment(" cancels", styles.text)]
            return
        if opened:
            name = Path(opened.corpus).name
            size = (
                plural(opened.items, "item") if opened.items else plural(opened.characters or 0, "character")
            )
            facts = (name, size if opened.characters else "not on this machine" if name else "Not known")
            yield from self.paragraph(one_line(" · ".join(filter(None, facts))), styles.strong)
        if height < _ROOMY and opened and (doubt := self._doubt(opened)):
            yield from doubt
            return
        yield [
            Segment("Press ", styles.text),
            Segment("o", styles.heading),
            Segment(" to open a file of your own", styles.text),
        ]
        if opened:
            yield from self._doubt(opened)
            yield from self._reading(opened, width)

    def _doubt(self, opened: ModelOpened) -> list[Line]:
        """What was guessed in reading it, and the action that changes the guess."""
        if opened.table:
            text = f"{''.join(opened.steps[:1]) or 'A table'}; click to change"
        elif not opened.mode_is_sure:
            text = f"Is it {'text' if opened.is_list else 'a list'}? Click here to switch"
        else:
            return []
        return self.paragraph(one_line(text[0].upper() + text[1:]), self.palette.warning)

    def _reading(self, opened: ModelOpened, width: int) -> Iterator[Line]:
        styles, alphabet = self.palette, opened.symbols or opened.alphabet
        parent = opened.parent and f"started from {opened.parent}"
        about = CORPORA[opened.corpus].about if opened.corpus in CORPORA else ""
        facts = (
            about,
            parent,
            plural(len(alphabet), "symbol"),
            opened.encoding,
            *opened.steps[bool(opened.table) :],
        )
        yield from self.paragraph(one_line(" · ".join(filter(None, facts))), styles.muted)
        # Letters beyond ASCII come first: they show whether the encoding was read rightly.
        symbols = sorted(alphabet.replace(" ", ""), key=lambda char: (not char.isalpha(), char.isascii()))
        yield [Segment(fit("".join(symbols[:width]), width), styles.primary)]
        yield [Segment("─" * width, styles.faint)]
        preview = opened.preview.strip()
        yield from self.paragraph(preview.replace("\n", " · ") if opened.is_list else preview, styles.muted)

    async def on_click(self) -> None:
        opened = self.state.model
        is_unsure = opened and not opened.mode_is_sure
        action = "columns" if opened and opened.table else "switch_mode" if is_unsure else "choose"
        await self.run_action(f"app.opener({action!r})")
