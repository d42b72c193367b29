"""The first chapter's boards: a column for each example, one step worked out, and one draw from scores to pick."""

import math
from collections.abc import Iterable, Iterator

from rich.segment import Segment

from charrnn.engine.common.display import glyph, heat_level, one_line, unit_level
from charrnn.engine.values.lesson_view import Example, WordView
from charrnn.tui.widgets.painted import Line, Painted, Palette, bar, cell, fit

_LABELS = 9  # columns


class WordBoard(Painted):
    lesson: WordView | None = None
    lit = ""  # the part being explained
    example = 0  # the one that the step is worked for, and that is kept in view
    temperature = 1.0

    def paint(self, width: int, height: int) -> Iterator[Line]:
        groups = list(self.groups(self.lesson, width, height)) if self.lesson else []
        roomy = sum(len(group) + 1 for group in groups) <= height + 1
        for group in groups:
            yield from group + [[]] * roomy

    def groups(self, lesson: WordView, width: int, height: int) -> Iterator[list[Line]]:
        """Lines that belong together."""
        raise NotImplementedError


class Examples(WordBoard):
    def groups(self, lesson: WordView, width: int, height: int) -> Iterator[list[Line]]:
        """A long word shows the examples, and the symbols, that there is room for."""
        styles, fitting = self.palette, max(1, (width - _LABELS) // max(11, len(lesson.symbols) + 1))
        examples = lesson.examples[max(0, self.example - fitting + 1) :][:fitting]
        targets = {each.target for each in examples}
        in_view = sorted(lesson.symbols, key=lambda symbol: symbol not in targets)[: height - 8]
        each = min(36, (width - _LABELS) // len(examples))

        def row(part: str, label: str, texts: Iterable[str]) -> Line:
            lit = part == self.lit
            cells = (Segment(fit(text, each), styles.strong if lit else styles.text) for text in texts)
            return [Segment(fit(label, _LABELS), styles.heading if lit else styles.muted), *cells]

        gap = " " * (2 * len(lesson.symbols) < each)
        one_hots = (gap.join(str(int(s == example.reads)) for s in lesson.symbols) for example in examples)
        yield [row("input", "reads", (cell(e.reads) for e in examples)), row("input", "one-hot", one_hots)]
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
        mean = [Segment(f"{lesson.loss:.4f} ", styles.strong), Segment(meter, styles.accent)]
        yield [row("loss", "mean", ()) + mean]

    def _unit(self, lesson: WordView, example: Example, n: int, width: int) -> Line:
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
        room = width - 6 - len(percent)
        rest = Segment(bar(share, room - 2 if room > 8 else 0).ljust(room), styles.primary)
        return [Segment(score, styles.text), arrow, Segment(percent, shade), rest]


class Writing(WordBoard):
    def groups(self, lesson: WordView, width: int, height: int) -> Iterator[list[Line]]:
        styles, drawn, temperature = self.palette, lesson.drawn, self.temperature
        picked = drawn.pick(temperature)
        char = "" if picked is None else lesson.symbols[picked]
        written = [Segment(one_line(drawn.text), styles.strong), Segment(one_line(char), styles.heading)]
        yield [[Segment("written  ", styles.muted), *written, Segment("▌", styles.accent)]]
        lines, reached = [], 0.0
        for symbol, score, share in zip(
            lesson.symbols, drawn.scores, drawn.chances(temperature), strict=True
        ):
            divided = f"{score / temperature:+9.2f}" if temperature else " " * 9
            figures = f"      {cell(symbol)}{score:+7.2f}{divided}{share:10.1%} "
            lines.append(
                [
                    Segment(figures, styles.strong if symbol == char else styles.text),
                    Segment(bar(share, max(4, width - 58)), styles.accent),
                    Segment(f" {reached:.2f} to {reached + share:.2f}", styles.muted),
                    Segment(" ◀ picked" * (symbol == char), styles.heading),
                ]
            )
            reached += share
        header = Segment(
            f"after {cell(drawn.text[-1])}  score   ÷ {temperature:.2f}   softmax", styles.heading
        )
        rows = height - 3
        yield [[header], *lines[max(0, (picked or 0) - rows + 1) :][:rows]]
        if picked is None:
            yield [[Segment("Press d to draw a random number. + and − turn the temperature.", styles.muted)]]
        else:
            outcome = (
                f"The random number {drawn.random_number:.2f} picks {glyph(char)}. Press d to feed that back."
            )
            yield [[Segment(outcome, styles.text)]]


class WorkedStep(WordBoard):
    def groups(self, lesson: WordView, width: int, height: int) -> Iterator[list[Line]]:
        return _worked_step(lesson, self.example, self.palette)


def _worked_step(lesson: WordView, number: int, styles: Palette) -> Iterator[list[Line]]:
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
