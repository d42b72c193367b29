"""Making any character safe to show, and the colour ramps. The screen, the commands and exported pages share them."""

import unicodedata
from functools import lru_cache

# Brightness rises with probability, so the order survives colour blindness and greyscale.
HEAT = (
    "#1b1433", "#2a1655", "#421468", "#59146e", "#70196e", "#88226a", "#a02a62", "#b73557",
    "#cc4248", "#de5337", "#ec6925", "#f68311", "#fb9f07", "#fbbd23", "#f5db4c", "#f4f390",
)  # fmt: skip
UNIT = ("#1f5fbf", "#4a84d4", "#7fa9e0", "#b9d0ec", "#ececec", "#f3c4b4", "#ec9679", "#dc6247", "#bd2b20")

_BIDI = [0x61C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_VISIBLE = {
    **{code: 0x2400 + code for code in range(32) if chr(code) not in "\n\t"},
    0x7F: 0x2421,
    **dict.fromkeys(
        [*range(0x80, 0xA0), 0x2028, 0x2029, *_BIDI, *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], 0xFFFD
    ),
}
SKIN_TONES = tuple(map(chr, range(0x1F3FB, 0x1F400)))  # terminals disagree on their width
_BLANKS = {" ": "·", "\n": "↵", "\t": "→", "\xa0": "⍽", "\u3000": "□"}


def visible(text: str) -> str:
    """Text that cannot steer a terminal: controls become pictures such as ␛. Line ends and tabs stay."""
    return text.translate(_VISIBLE)


def one_line(text: str) -> str:
    return visible(text).replace("\n", "↵").replace("\t", "→")


@lru_cache(1 << 16)
def glyph(char: str) -> str:
    """One character on its own, always with something to see."""
    char = _BLANKS.get(char) or visible(char)
    category = unicodedata.category(char) if char else ""
    if category.startswith("M"):
        return f"◌{char}"
    return "◌" if category in ("Cf", "Zs") or char in SKIN_TONES else char


def heat_level(probability: float) -> int:
    """The square root spreads out the small probabilities, which are most of them."""
    return min(len(HEAT) - 1, int(probability**0.5 * len(HEAT)))


def unit_level(activation: float) -> int:
    return round((max(-1, min(1, activation)) + 1) / 2 * (len(UNIT) - 1))


def ink(background: str) -> str:
    """Black or white, whichever reads on `background`."""
    red, green, blue = bytes.fromhex(background[1:])
    return "#000000" if 0.3 * red + 0.59 * green + 0.11 * blue > 125 else "#ffffff"


def amount(count: float, unit: str = "") -> str:
    """1.3M, 464k, or with a unit 464 kB."""
    for size, prefix in ((1e9, "G"), (1e6, "M"), (1e3, "k"), (0, "")):
        if count >= size * 0.9995:
            scaled = count / (size or 1)
            return f"{scaled:.{int(bool(size) and scaled < 9.95)}f}{' ' if unit else ''}{prefix}{unit}"
    return ""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
