"""What the page's button writes. A record's form goes as one regular expression, so the script need not know it."""

from charrnn.engine.common.modes import END, LONGEST_ITEM
from charrnn.engine.values.form import LONGEST_RECORD, Form, Part


def describe_items(form: Form, is_list: bool) -> dict[str, object] | None:
    """None for a text with no records. `start` matches any text that can still become a whole one."""
    if is_list:
        return {"count": 24, "end": END, "longest": LONGEST_ITEM, "start": r"^(?!\s)", "opensPage": True}
    if not form.gap:
        return None
    closing = form.gap.removeprefix(END)
    reserved = "|".join("".join(_escaped(text)) for text in (*form.labels, closing))
    parts = "".join(_lines(part, reserved) for part in form.parts)
    strict = [part for part in form.parts if part.is_strict]
    return {
        "count": 4,
        "end": form.gap,
        "longest": LONGEST_RECORD,
        "start": r"^(?!\n)" + (parts and f"{parts}{_start_of(closing)}$"),
        "opensPage": bool(strict),  # paragraphs are records too, but are better read as a stream
        "layout": "rows" if any(not part.label and part.lines[1] > 1 for part in strict) else "long",
    }


def _lines(part: Part, reserved: str) -> str:
    """Only a fixed width is held to exactly, since any other limit would cut lines short in mid-word."""
    fewest, most = (max(0, width - len(part.label)) for width in part.width)
    most *= 1 if fewest == most else 2
    rest = "" if part.label.endswith(END) else rf"(?:[^\n]{{{fewest},{most}}}\n|[^\n]{{0,{most}}}$)"
    return f"(?:{_start_of(part.label) or f'(?!{reserved})'}{rest}){{{part.lines[0]},{part.lines[1]}}}"


def _start_of(text: str) -> str:
    return "".join(f"(?:{char}|$)" for char in _escaped(text))


def _escaped(text: str) -> list[str]:
    return [rf"\u{{{ord(char):x}}}" for char in text]
