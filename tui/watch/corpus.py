"""The Corpus pane: what is being learned, how it was read, and how to open something else."""

from collections.abc import Iterator
from pathlib import Path

from rich.segment import Segment

from charrnn.engine.common.display import one_line, plural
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
        corpus = opened and opened.corpus
        if opened:
            name = Path(opened.record.source.path).name
            size = corpus.size if corpus else "not on this machine"
            yield from self.paragraph(one_line(f"{name} · {size}" if name else "Not known"), styles.strong)
        doubt = self.paragraph(one_line(self._doubt()[0]), styles.warning) if self._doubt()[0] else []
        if height >= _ROOMY or not doubt:
            yield [Segment("o", styles.heading), Segment(" opens a file of your own", styles.text)]
        yield from doubt
        if opened and corpus:
            parent = opened.record.parent and f"started from {opened.record.parent}"
            facts = (parent, plural(len(corpus.symbols), "symbol"), corpus.encoding, *corpus.steps)
            yield from self.paragraph(one_line(" · ".join(filter(None, facts))), styles.muted)
            # Letters beyond ASCII come first: they show whether the encoding was read rightly.
            symbols = sorted(corpus.symbols.strip(), key=lambda char: (not char.isalpha(), char.isascii()))
            yield [Segment(fit("".join(symbols[:width]), width), styles.primary)]
            yield [Segment("─" * width, styles.faint)]
            yield from self.paragraph(
                corpus.preview.replace("\n", " · " if self.state.is_list else "\n"), styles.muted
            )

    def _doubt(self) -> tuple[str, str]:
        """What was guessed in reading it, and the action that a click then takes."""
        corpus = self.state.model and self.state.model.corpus
        if corpus and corpus.table:
            return "c takes other columns or rows", "columns"
        if corpus and not corpus.mode_is_sure:
            return f"Is it {'text' if self.state.is_list else 'a list'}? Click here to switch", "switch_mode"
        return "", "choose"

    async def on_click(self) -> None:
        await self.run_action(f"app.opener({self._doubt()[1]!r})")
