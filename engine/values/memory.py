"""How far back a network remembers, and the charts that show it, for the screen and for figures alike."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

MEASURES = {"loss": ".3f", "gradient": ".2g", "closing": ".0%"}  # and how each is written
_FAINTEST = -4  # the power of ten at which a gradient leaves the chart
_GAIN = 0.02  # nats; a smaller fall in the loss may be noise


@dataclass(frozen=True)
class Memory:
    """Each measure is by distance: 1, 2, 4 and so on."""

    model: str  # its file
    label: str
    loss: dict[int, float]  # when it may see only so many characters
    gradient: dict[int, float]  # with respect to the input so far back, as a share of that 1 back
    closing: dict[int, float]  # the share of closing marks that it gets right; 32 stands for 17 to 32 back
    marks: str  # "brackets" or "quotes"


class Chart(NamedTuple):
    title: str
    x_title: str
    x_labels: dict[float, str]
    curves: list[list[tuple[float, float]]]  # one for each model, with x from 0 to 1
    y_range: tuple[float, float]
    y_label: Callable[[float], str]


def charts(memories: Sequence[Memory]) -> list[Chart]:
    """Distances double from tick to tick, and gradients go by powers of ten."""
    distances = max((list(each.loss) for each in memories), key=len)
    x_of = {distance: number / max(1, len(distances) - 1) for number, distance in enumerate(distances)}
    x_labels = {x: str(distance) for distance, x in x_of.items()}
    losses = [[(x_of[n], loss) for n, loss in each.loss.items()] for each in memories]
    powers = [
        [(x_of[n], math.log10(size or 1e-45)) for n, size in each.gradient.items()] for each in memories
    ]
    shares = [[(x_of[n], share) for n, share in each.closing.items()] for each in memories]

    def span(curves: list[list[tuple[float, float]]], step: float) -> tuple[float, float]:
        steps = [y / step for curve in curves for _, y in curve]
        low = max(_FAINTEST, step * math.floor(min(steps) - 0.01))
        return low, max(low + step, step * math.ceil(max(steps)))

    def percent(power: float) -> str:
        return f"{10 ** (round(power) + 2):g}%" if math.isclose(power, round(power)) else ""

    found = [
        Chart(
            "Loss, in nats",
            "characters it may see",
            x_labels,
            losses,
            span(losses, 0.1),
            "{:g}".format,
        ),
        Chart("Size of the gradient", "characters back", x_labels, powers, span(powers, 1), percent),
    ]
    if marks := " or ".join(sorted({each.marks for each in memories if each.closing})):
        title = f"{marks.capitalize()} closed rightly"
        found.append(Chart(title, "how far back it opened", x_labels, shares, (0, 1), "{:.0%}".format))
    return found


def finding(memories: Sequence[Memory]) -> str:
    return f"{_about_reach(memories)} {_about_closing(memories)}"


def _about_reach(memories: Sequence[Memory]) -> str:
    """A model's reach is the first distance at which its loss is as good as at its lowest."""
    reaches = [
        (min(n for n, loss in each.loss.items() if loss <= min(each.loss.values()) + _GAIN), each.label)
        for each in memories
    ]
    listed = ", ".join(f"{n} for {label}" for n, label in reaches)
    told = f"Characters back that still lower the loss: {listed}."
    if len(reaches) == 1:
        return told
    (second, _), (first, label) = sorted(reaches)[-2:]
    verdict = f"{label} remembers furthest" if first > second else "none clearly remembers furthest"
    return f"On this text, {verdict}. {told}"


def _about_closing(memories: Sequence[Memory]) -> str:
    """One sentence on the closing marks, at the greatest distance up to 32 that was measured for all."""
    shared = [n for n in memories[0].closing if n <= 32 and all(n in each.closing for each in memories)]
    if not shared:
        return "The text has too few brackets or quotes to tell how well they are closed."
    far = shared[-1]
    shares = ", ".join(f"{each.closing[far]:.0%} by {each.label}" for each in memories)
    return f"{memories[0].marks.capitalize()} closed rightly from {far // 2 + 1} to {far} back: {shares}."
