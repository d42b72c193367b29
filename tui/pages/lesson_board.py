"""The lesson's table: a column for each example or, when writing, one draw from scores to pick."""

import math
from collections.abc import Iterable, Iterator

from rich.segment import Segment

from charrnn.engine.common.display import glyph, heat_level, one_line, unit_level
from charrnn.engine.protocol.events import Example, Taught
from charrnn.tui.widgets.painted import Line, Painted, bar, cell, fit

_LABELS = 9  # columns


class Board(Painted):
    taught: Taught | None = None
    lit = ""  # the part being explained
    temperature = 0.0

    def paint(self, width: int, height: int) -> Iterator[Line]:
        if self.taught is None:
            yield from self.foretell("Starting PyTorch…")
            return
        groups = list(
            self._writing(self.taught) if self.lit == "writing" else self._examples(self.taught, width)
        )
        roomy = sum(len(group) + 1 for group in groups) <= height + 1
        for group in groups:
            yield from group + [[]] * roomy

    def _examples(self, taught: Taught, width: int) -> Iterator[list[Line]]:
        pens, examples = self.palette, taught.examples
        each = min(22, (width - _LABELS) // len(examples))

        def row(part: str, label: str, texts: Iterable[str]) -> Line:
            lit = part == self.lit
            cells = (Segment(fit(text, each), pens.strong if lit else pens.text) for text in texts)
            return [Segment(fit(label, _LABELS), pens.heading if lit else pens.muted), *cells]

        gap = " " * (2 * len(taught.symbols) < each)
        yield [
            row("input", "reads", (cell(example.reads) for example in examples)),
            row(
                "input",
                "one-hot",
                (gap.join(str(int(s == e.reads)) for s in taught.symbols) for e in examples),
            ),
        ]
        yield [
            row("memory", "" if n else "memory", ())
            + [s for e in examples for s in self._unit(taught, e, n, each)]
            for n in range(len(examples[0].memory))
        ]
        yield [
            row("scores", f"{'' if n else 'score':6}{cell(symbol)}", ())
            + [s for e in examples for s in self._score(e, n, symbol, each)]
            for n, symbol in enumerate(taught.symbols)
        ]
        yield [
            row("loss", "target", (cell(example.target) for example in examples)),
            row("loss", "loss", (f"{example.loss:.4f}" for example in examples)),
        ]
        guessing = math.log(max(2, len(taught.symbols)))  # fills half the bar
        meter = bar(min(1, taught.loss / guessing / 2), each * len(examples) - 8)
        yield [
            [
                *row("loss", "mean", ()),
                Segment(f"{taught.loss:.4f} ", pens.strong),
                Segment(meter, pens.accent),
            ]
        ]

    def _unit(self, taught: Taught, example: Example, n: int, width: int) -> Line:
        carried = taught.memory and n == 1 and example is not taught.examples[-1]
        arrow = f" {'─' * (width - 8)}▶ " if carried else " " * (width - 5)
        value = example.memory[n]
        return [
            Segment(f"{value:+.2f}", self.palette.unit[unit_level(value)]),
            Segment(arrow, self.palette.muted),
        ]

    def _score(self, example: Example, n: int, symbol: str, width: int) -> Line:
        pens, change, share = self.palette, example.changes[n], example.probabilities[n]
        arrow = Segment("▲", pens.good) if change > 0 else Segment("▼" if change else " ", pens.warning)
        score, percent = f"{example.scores[n]:+.2f}"[:5], f"{share:7.1%} " if width > 14 else f"{share:4.0%}"
        shade = (pens.came if symbol == example.target else pens.heat)[heat_level(share)]
        return [
            Segment(score, pens.text),
            arrow,
            Segment(percent, shade),
            Segment(" " * (width - 6 - len(percent)), pens.text),
        ]

    def _writing(self, taught: Taught) -> Iterator[list[Line]]:
        pens, drawn = self.palette, taught.drawn
        text = drawn.text if drawn else taught.word[0]
        yield [
            [
                Segment("written  ", pens.muted),
                Segment(one_line(text), pens.strong),
                Segment("▌", pens.accent),
            ],
            [
                Segment(f"temperature {self.temperature:.2f}", pens.text),
                Segment(" for the next draw: press d", pens.muted),
            ],
        ]
        if drawn is None:
            return
        header = f"after {cell(text[-2])}  score   ÷ {drawn.temperature:.2f}   softmax"
        rows, reached = [[Segment(header, pens.heading)]], 0.0
        for symbol, score, share in zip(taught.symbols, drawn.scores, drawn.probabilities, strict=True):
            picked = symbol == text[-1]
            divided = f"{score / drawn.temperature:+9.2f}" if drawn.temperature else " " * 9
            rows.append(
                [
                    Segment(
                        f"      {cell(symbol)}{score:+7.2f}{divided}{share:10.1%} ",
                        pens.strong if picked else pens.text,
                    ),
                    Segment(bar(share, 14), pens.accent),
                    Segment(f" {reached:.2f} to {reached + share:.2f}", pens.muted),
                    Segment(" ◀ picked" * picked, pens.heading),
                ]
            )
            reached += share
        yield rows
        outcome = f"The random number {drawn.dice:.2f} picks {glyph(text[-1])}, fed back as the next input."
        yield [[Segment(outcome, pens.text)]]
