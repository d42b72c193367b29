"""The lesson's table: a column for each example or, when writing, one draw from scores to pick."""

import math
from collections.abc import Iterable, Iterator

from rich.segment import Segment

from charrnn.engine.common.display import glyph, heat_level, one_line, unit_level
from charrnn.engine.common.lesson_view import Example, LessonView
from charrnn.tui.widgets.painted import Line, StateView, bar, cell, fit

_LABELS = 9  # columns


class Board(StateView):
    lit = ""  # the part being explained

    def paint(self, width: int, height: int) -> Iterator[Line]:
        if self.state.lesson is None:
            yield from self.placeholder("Starting PyTorch…")
            return
        groups = list(
            self._writing(self.state.lesson)
            if self.lit == "writing"
            else self._examples(self.state.lesson, width)
        )
        roomy = sum(len(group) + 1 for group in groups) <= height + 1
        for group in groups:
            yield from group + [[]] * roomy

    def _examples(self, lesson: LessonView, width: int) -> Iterator[list[Line]]:
        styles, examples = self.palette, lesson.examples
        each = min(22, (width - _LABELS) // len(examples))

        def row(part: str, label: str, texts: Iterable[str]) -> Line:
            lit = part == self.lit
            cells = (Segment(fit(text, each), styles.strong if lit else styles.text) for text in texts)
            return [Segment(fit(label, _LABELS), styles.heading if lit else styles.muted), *cells]

        gap = " " * (2 * len(lesson.symbols) < each)
        yield [
            row("input", "reads", (cell(example.reads) for example in examples)),
            row(
                "input",
                "one-hot",
                (gap.join(str(int(s == e.reads)) for s in lesson.symbols) for e in examples),
            ),
        ]
        yield [
            row("memory", "" if n else "memory", ())
            + [s for e in examples for s in self._unit(lesson, e, n, each)]
            for n in range(len(examples[0].memory))
        ]
        yield [
            row("scores", f"{'' if n else 'score':6}{cell(symbol)}", ())
            + [s for e in examples for s in self._score(e, n, symbol, each)]
            for n, symbol in enumerate(lesson.symbols)
        ]
        yield [
            row("loss", "target", (cell(example.target) for example in examples)),
            row("loss", "loss", (f"{example.loss:.4f}" for example in examples)),
        ]
        guessing = math.log(max(2, len(lesson.symbols)))  # fills half the bar
        meter = bar(min(1, lesson.loss / guessing / 2), each * len(examples) - 8)
        yield [
            [
                *row("loss", "mean", ()),
                Segment(f"{lesson.loss:.4f} ", styles.strong),
                Segment(meter, styles.accent),
            ]
        ]

    def _unit(self, lesson: LessonView, example: Example, n: int, width: int) -> Line:
        carried = lesson.memory and n == 1 and example is not lesson.examples[-1]
        arrow = f" {'─' * (width - 8)}▶ " if carried else " " * (width - 5)
        value = example.memory[n]
        return [
            Segment(f"{value:+.2f}", self.palette.unit[unit_level(value)]),
            Segment(arrow, self.palette.muted),
        ]

    def _score(self, example: Example, n: int, symbol: str, width: int) -> Line:
        styles, change, share = self.palette, example.changes[n], example.probabilities[n]
        arrow = Segment("▲", styles.good) if change > 0 else Segment("▼" if change else " ", styles.warning)
        score, percent = f"{example.scores[n]:+.2f}"[:5], f"{share:7.1%} " if width > 14 else f"{share:4.0%}"
        shade = (styles.came if symbol == example.target else styles.heat)[heat_level(share)]
        return [
            Segment(score, styles.text),
            arrow,
            Segment(percent, shade),
            Segment(" " * (width - 6 - len(percent)), styles.text),
        ]

    def _writing(self, lesson: LessonView) -> Iterator[list[Line]]:
        styles, drawn = self.palette, lesson.drawn
        text = drawn.text if drawn else lesson.word[0]
        yield [
            [
                Segment("written  ", styles.muted),
                Segment(one_line(text), styles.strong),
                Segment("▌", styles.accent),
            ],
            [
                Segment(f"temperature {self.state.temperature:.2f}", styles.text),
                Segment(" for the next draw: press d", styles.muted),
            ],
        ]
        if drawn is None:
            return
        header = f"after {cell(text[-2])}  score   ÷ {drawn.temperature:.2f}   softmax"
        rows, reached = [[Segment(header, styles.heading)]], 0.0
        for symbol, score, share in zip(lesson.symbols, drawn.scores, drawn.probabilities, strict=True):
            picked = symbol == text[-1]
            divided = f"{score / drawn.temperature:+9.2f}" if drawn.temperature else " " * 9
            rows.append(
                [
                    Segment(
                        f"      {cell(symbol)}{score:+7.2f}{divided}{share:10.1%} ",
                        styles.strong if picked else styles.text,
                    ),
                    Segment(bar(share, 14), styles.accent),
                    Segment(f" {reached:.2f} to {reached + share:.2f}", styles.muted),
                    Segment(" ◀ picked" * picked, styles.heading),
                ]
            )
            reached += share
        yield rows
        outcome = f"The random number {drawn.random_number:.2f} picks {glyph(text[-1])}, fed back as the next input."
        yield [[Segment(outcome, styles.text)]]
