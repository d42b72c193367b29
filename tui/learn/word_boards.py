"""The first chapter's boards: a column for each example, one step worked out, and one draw from scores to pick."""

import math
from collections.abc import Iterable, Iterator

from rich.segment import Segment
from rich.style import Style

from charrnn.engine.common.display import glyph, heat_level, one_line, unit_level
from charrnn.engine.values.lesson_view import Example, WordView
from charrnn.tui.widgets.painted import Line, Painted, bar, cell, fit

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
        value, styles = example.memory[n], self.palette
        return [Segment(f"{value:+.2f}", styles.unit[unit_level(value)]), Segment(arrow, styles.muted)]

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
        lines, reached, chances = [], 0.0, drawn.chances(temperature)
        for symbol, score, share in zip(lesson.symbols, drawn.scores, chances, strict=True):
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
        header, rows = f"after {cell(drawn.text[-1])}  score   ÷ {temperature:.2f}   softmax", height - 3
        yield [[Segment(header, styles.heading)], *lines[max(0, (picked or 0) - rows + 1) :][:rows]]
        outcome = "Press d to draw a random number. + and − turn the temperature."
        if char:
            outcome = f"The random number {drawn.random_number:.2f} picks {glyph(char)}, the next input."
        yield [[Segment(outcome, styles.text)]]


class WorkedStep(WordBoard):
    def groups(self, lesson: WordView, width: int, height: int) -> Iterator[list[Line]]:
        """tanh(W_xh x + W_hh h + b) for one example, with every number."""
        styles, number, example = self.palette, self.example, lesson.examples[self.example]
        column = lesson.symbols.index(example.reads)
        before = lesson.examples[number - 1].memory if number and lesson.memory else (0.0,) * len(lesson.b)

        def row(label: str, texts: Iterable[str], lit: Style) -> Line:
            cells = (Segment(text, lit if n == column else styles.text) for n, text in enumerate(texts))
            return [Segment(f"{label:5}", styles.muted), *cells]

        place = f"    reading {glyph(example.reads)}, character {number + 1} of {one_line(lesson.word)}"
        yield [[Segment("new h = tanh(W_xh x + W_hh h + b)", styles.heading), Segment(place, styles.muted)]]
        heads = row("", (f"  {cell(symbol)}  " for symbol in lesson.symbols), styles.heading)
        one_hot = row("x", (f"  {int(each == example.reads)}   " for each in lesson.symbols), styles.strong)
        w_xh = [[f"{weight:+5.2f} " for weight in weights] for weights in lesson.w_xh]
        yield [
            heads,
            one_hot,
            *(row("" if n else "W_xh", each, styles.cursor) for n, each in enumerate(w_xh)),
        ]
        sums = [
            [Segment("     W_hh                 h        W_xh x   W_hh h     b         new h", styles.muted)]
        ]
        for unit, (weights, new) in enumerate(zip(lesson.w_hh, example.memory, strict=True)):
            mixed = sum(weight * value for weight, value in zip(weights, before, strict=True))
            w_hh = " ".join(f"{weight:+5.2f}" for weight in weights)
            left = Segment(f"     {w_hh}  {before[unit]:+5.2f} tanh( ", styles.text)
            right = Segment(f" + {mixed:+5.2f} + {lesson.b[unit]:+5.2f} ) =  ", styles.text)
            result = Segment(f"{new:+.2f}", styles.unit[unit_level(new)])
            sums.append([left, Segment(w_xh[unit][column].strip(), styles.cursor), right, result])
        yield sums
