"""Why a network gave one character the probability that it did."""

from dataclasses import dataclass

from charrnn.engine.common.display import glyph

TELLING = 0.2  # nats: the least influence that is worth naming, or a full tint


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

    @property
    def bars(self) -> dict[str, float]:
        """The probability as it is, and then with each of the model's sources off."""
        off = {f"{name} off".replace("lookups", "look-ups"): share for name, share in self.without.items()}
        return {"as it is": self.probability} | {name: p for name, p in off.items() if p is not None}

    def strongest(self, most: int) -> dict[str, float]:
        """The earlier characters that mattered most, by name, with their influence."""
        places = sorted(range(len(self.influence)), key=lambda place: -self.influence[place])[:most]
        return {
            f"{glyph(self.text[place])} {len(self.influence) - place} back": self.influence[place]
            for place in places
            if self.influence[place] > 0.005
        }


def percent(share: float) -> str:
    """Never rounded to all or nothing."""
    if 0.0995 < share < 0.995:
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if share > 0.999 else f"{share:.1%}"
