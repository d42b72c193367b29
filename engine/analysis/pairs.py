"""Where a text's brackets and quotations open and close. A blank line ends any that are still open."""

import re

OPENING_BRACKETS, CLOSING_BRACKETS = "([{", ")]}"
# Each quotation runs to its closing mark or the end of its paragraph. ’ before a letter is an apostrophe.
QUOTED = re.compile(
    "|".join(
        rf"{opening}(?:(?!{closing}|\n\n).)*(?:(?P<close{number}>{closing})|)"
        for number, (opening, closing) in enumerate(
            [('"', '"'), ("„", "[“”]"), ("“", "”"), ("‘", r"’(?!\w)"), ("«", "»"), ("「", "」")]
        )
    ),
    re.DOTALL,
)


def quote_pairs(text: str) -> list[tuple[int, int]]:
    return [(each.start(), each.end() - 1) for each in QUOTED.finditer(text) if each.lastgroup]


def bracket_pairs(text: str) -> list[tuple[int, int]]:
    pairs = []
    still_open: list[int] = []
    for place, char in enumerate(text):
        if char in OPENING_BRACKETS:
            still_open.append(place)
        elif still_open and char == CLOSING_BRACKETS[OPENING_BRACKETS.index(text[still_open[-1]])]:
            pairs.append((still_open.pop(), place))
        elif char in CLOSING_BRACKETS or text.startswith("\n\n", place):
            still_open.clear()
    return pairs
