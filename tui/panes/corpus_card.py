"""The card under the Corpus list: what is loading, highlighted or open."""

from collections.abc import Iterator

from rich.segment import Segment

from charrnn.engine.common.display import one_line
from charrnn.engine.protocol.events import ModelOpened
from charrnn.tui.widgets.painted import Line, StateView, bar, fit
from charrnn.tui.widgets.wrapping import Wrapped


class Card(StateView):
    about = ""  # of the highlighted entry, while the user is choosing

    def paint(self, width: int, height: int) -> Iterator[Line]:
        styles, opened = self.palette, self.state.model
        yield [Segment("─" * width, styles.faint)]
        if self.state.loading.doing:
            yield [Segment(fit(f"{self.state.loading.doing}…", width), styles.strong)]
            if self.state.loading.fraction:
                yield [
                    Segment(bar(self.state.loading.fraction, width - 5), styles.accent),
                    Segment(f"{self.state.loading.fraction:5.0%}", styles.text),
                ]
                yield [Segment("esc cancels", styles.muted)]
        elif self.about:
            yield from ([Segment(line, styles.text)] for line in Wrapped(width, self.about).lines())
        elif opened:
            yield from self._facts(opened, width, rows=max(1, (height - 3) // 2))

    def _facts(self, opened: ModelOpened, width: int, rows: int) -> Iterator[Line]:
        styles = self.palette
        alphabet = opened.symbols or opened.alphabet
        size = f"{opened.items:,} items · list" if opened.items else f"{opened.characters or 0:,} characters"
        yield [Segment(fit(size if opened.characters else "Corpus not at hand", width), styles.strong)]
        if not opened.mode_is_sure:
            yield [
                Segment(fit(f"L: learn it as {'text' if opened.items else 'a list'}", width), styles.warning)
            ]
        yield from ([Segment(fit(step, width), styles.text)] for step in opened.steps[:1])
        encoding = opened.encoding and f" · {opened.encoding}"
        yield [Segment(fit(f"{len(alphabet):,} symbols{encoding}", width), styles.text)]
        # Letters beyond ASCII come first: they show whether the encoding was read rightly.
        symbols = sorted(alphabet.replace(" ", ""), key=lambda char: (not char.isalpha(), char.isascii()))
        for text, style in (("".join(symbols[:400]), styles.accent), (opened.preview.strip(), styles.muted)):
            yield from ([Segment(line, style)] for line in Wrapped(width, one_line(text)).lines()[:rows])
