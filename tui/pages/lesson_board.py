"""The lesson's table: a column for each example or, when writing, one draw from scores to pick."""

import math
from collections.abc import Iterable, Iterator

from rich.segment import Segment

from charrnn.engine.common.display import glyph, heat_level, one_line, unit_level
from charrnn.engine.values.lesson_view import Example, LessonView
from charrnn.tui.widgets.painted import Line, Palette, StateView, bar, cell, fit

_LABELS = 9  # columns


class Board(StateView):
    lit = ""  # the part being explained
    example = 0  # the one that the step is worked for, and that is kept in view

    def paint(self, width: int, height: int) -> Iterator[Line]:
        if self.state.lesson is None:
            yield from self.placeholder("Starting PyTorch…")
            return
        lesson, self.example = self.state.lesson, min(self.example, len(self.state.lesson.examples) - 1)
        if self.lit == "writing":
            groups = list(self._writing(lesson, rows=height - 4))
        elif self.lit == "step":
            groups = list(worked_step(lesson, self.example, self.palette))
        else:
            groups = list(self._examples(lesson, width, rows=height - 8))
        roomy = sum(len(group) + 1 for group in groups) <= height + 1
        for group in groups:
            yield from group + [[]] * roomy

    def _examples(self, lesson: LessonView, width: int, rows: int) -> Iterator[list[Line]]:
        """A long word shows the examples, and the symbols, that there is room for."""
        styles, fitting = self.palette, max(1, (width - _LABELS) // max(11, len(lesson.symbols) + 1))
        examples = lesson.examples[max(0, self.example - fitting + 1) :][:fitting]
        in_view = sorted(lesson.symbols, key=lambda symbol: all(symbol != each.target for each in examples))[
            :rows
        ]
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
            row("scores", f"{'' if place else 'score':6}{cell(symbol)}", ())
            + [s for e in examples for s in self._score(e, lesson.symbols.index(symbol), symbol, each)]
            for place, symbol in enumerate(symbol for symbol in lesson.symbols if symbol in in_view)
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

    def _writing(self, lesson: LessonView, rows: int) -> Iterator[list[Line]]:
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
        lines, reached = [[Segment(header, styles.heading)]], 0.0
        for symbol, score, share in zip(lesson.symbols, drawn.scores, drawn.probabilities, strict=True):
            picked = symbol == text[-1]
            divided = f"{score / drawn.temperature:+9.2f}" if drawn.temperature else " " * 9
            lines.append(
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
        picked_line = 1 + lesson.symbols.index(text[-1])
        yield [lines[0], *lines[max(1, picked_line - rows + 1) :][:rows]]
        outcome = f"The random number {drawn.random_number:.2f} picks {glyph(text[-1])}, fed back as the next input."
        yield [[Segment(outcome, styles.text)]]


def worked_step(lesson: LessonView, number: int, styles: Palette) -> Iterator[list[Line]]:
    """tanh(W_xh x + W_hh h + b) for one example, with every number."""
    example, column = lesson.examples[number], lesson.symbols.index(lesson.examples[number].reads)
    before = lesson.examples[number - 1].memory if number and lesson.memory else (0.0,) * len(lesson.b)

    def numbers(values: Iterable[float], picked: int | None = None) -> Line:
        cells = (
            Segment(f"{value:+5.2f}", styles.cursor if n == picked else styles.text)
            for n, value in enumerate(values)
        )
        return [segment for each in cells for segment in (each, word(" "))]

    def word(text: str) -> Segment:
        return Segment(text, styles.muted)

    place = f"    reading {glyph(example.reads)}, character {number + 1} of {one_line(lesson.word)}"
    yield [[Segment("new h = tanh(W_xh x + W_hh h + b)", styles.heading), word(place)]]
    heads = [
        Segment(f"  {cell(symbol)}  ", styles.heading if n == column else styles.muted)
        for n, symbol in enumerate(lesson.symbols)
    ]
    one_hot = [
        Segment(f"  {int(n == column)}   ", styles.strong if n == column else styles.muted)
        for n in range(len(lesson.symbols))
    ]
    yield [
        [word("     "), *heads],
        [word("x    "), *one_hot],
        *(
            [word("     " if unit else "W_xh "), *numbers(row, column)]
            for unit, row in enumerate(lesson.w_xh)
        ),
    ]
    sums = [[word("     W_hh                 h        W_xh x   W_hh h     b         new h")]]
    for unit, row in enumerate(lesson.w_hh):
        mixed = sum(weight * value for weight, value in zip(row, before, strict=True))
        new = example.memory[unit]
        sums.append(
            [
                word("     "), *numbers(row), word(" "), *numbers([before[unit]]), word("tanh( "),
                *numbers([lesson.w_xh[unit][column]], 0), word("+ "), *numbers([mixed]), word("+ "),
                *numbers([lesson.b[unit]]), word(") =  "), Segment(f"{new:+.2f}", styles.unit[unit_level(new)]),
            ]
        )  # fmt: skip
    yield sums
