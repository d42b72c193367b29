"""Why a network gave one character the probability that it did."""

from dataclasses import dataclass

from charrnn.engine.common.display import glyph

Bar = tuple[str, str, float]  # a name, a figure, and a length from 0 to 1
TELLING = 0.5  # nats: the least influence that is worth naming, or a full tint


@dataclass(frozen=True)
class Why:
    text: str  # its last character is the one explained
    probability: float
    rank: int
    without: dict[str, float | None]  # the probability with each source off; None if the model lacks it
    influence: tuple[float, ...]  # for each earlier character, the nats lost by swapping it; 0 if not tried
    recalled_from: int | None  # the place from which recall offered this very character
    sentence: str

    @property
    def char(self) -> str:
        return self.text[-1]

    @property
    def tints(self) -> list[float]:
        """Each influence from 0 to 1. The square root keeps the lesser ones in sight."""
        most = max([TELLING, *self.influence])
        return [(max(0.0, each) / most) ** 0.5 for each in self.influence]

    def tables(self, most: int) -> dict[str, list[Bar]]:
        """By heading: its chance with each source off, and up to `most` characters that mattered most."""
        off = {f"{name} off".replace("lookups", "look-ups"): share for name, share in self.without.items()}
        chances = {"as it is": self.probability} | off
        strongest = sorted(enumerate(reversed(self.influence), 1), key=lambda each: -each[1])[:most]
        top = max([1.0, *self.influence])
        return {
            "Its chance": [(name, percent(p), p) for name, p in chances.items() if p is not None],
            "Nats lost if swapped for another": [
                (f"{glyph(self.text[-1 - back])} {back} back", f"{nats:.2f}", nats / top)
                for back, nats in strongest
                if nats > 0.005
            ],
        }


def percent(share: float) -> str:
    """Never rounded to all or nothing."""
    if 0.0995 < share < 0.995:
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"
