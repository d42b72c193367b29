"""The text of a PDF. Stanzas and paragraphs show only in where its lines stand."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from charrnn.engine.common.display import plural
from charrnn.engine.reading.account import Account
from charrnn.engine.reading.decoding import NotTextError
from charrnn.engine.reading.markup import laid_out

# pdfium marks a hyphen at a line's end with 2. The rest are where TeX's fonts keep what they do not name.
_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_UNNAMED = {0: "", 2: "", 0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—"}
_UNNAMED |= dict(enumerate(_LIGATURES, 0x0B)) | dict(enumerate(_LIGATURES, 0x1B))


class _Line(NamedTuple):
    text: str
    height: float  # above the foot of its page
    end_height: float  # lower, if pdfium has joined a hyphenated line to the next


def pdf_text(name: str, data: bytes, account: Account) -> str:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        pages = [_lines(page) for page in document]
    if not any(pages):
        raise NotTextError(f"{name} is a scanned PDF, or blank. Run it through OCR first", "a scanned PDF")
    if empty := [number for number, page in enumerate(pages, 1) if not page]:
        lost = f"{plural(len(empty), 'page')} of {name}, from page {empty[0]}"
        account.notices.append(f"Could not read any text on {lost}: blank, pictures or damaged.")
    drops = [above.end_height - below.height for page in pages for above, below in pairwise(page)]
    steps = sorted(drop for drop in drops if drop > 2) or [0]
    gap = 1.4 * steps[len(steps) // 4]  # more than the usual step from line to line
    for page in (page for page in pages if len(page) > 1):
        if page[-1].text.strip("-– ").isdecimal() and page[-2].end_height - page[-1].height > gap:
            account.removed["page numbers"] += len(page.pop().text)
    foot = min(page[-1].end_height for page in pages if page)
    lines = []
    for page in filter(None, pages):
        for line, below in pairwise([*page, _Line("", foot, foot)]):
            lines += [line.text, ""] if line.end_height - below.height > gap else [line.text]
    return laid_out(_unwrapped(lines))


def _lines(page: Any) -> list[_Line]:
    from pypdfium2 import raw

    characters = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(characters.raw, place) for place in range(characters.count_chars()))
    lines = []
    for line in re.finditer(r"(?s)(?!\r\n)[^ \n].*?(?=\r\n|\Z)", "".join(map(chr, codes))):
        whole = line[0].encode("utf-16", "surrogatepass").decode("utf-16", "ignore")  # emoji come in halves
        ends = line.start(), line.start() + len(line[0].rstrip(" ")) - 1
        heights = (characters.get_charbox(place, loose=True)[1] for place in ends)
        lines.append(_Line(whole.translate(_UNNAMED).rstrip(), *heights))
    page.close()
    return lines


def _unwrapped(lines: list[str]) -> list[str]:
    """Paragraphs, if most lines end only because they are full. Verse and lists keep their lines."""
    lengths = sorted(len(line) for line in lines if line)
    full = max(50, 0.8 * lengths[len(lengths) * 3 // 4]) if lengths else 0
    runs_on = sum(len(line) >= full and below[:1].islower() for line, below in pairwise(lines))
    if runs_on < 0.4 * len(lengths):
        return lines
    ends = (" " if len(line) >= full and below else "\n" for line, below in pairwise([*lines, ""]))
    text = "".join(line + end for line, end in zip(lines, ends, strict=True))
    return re.sub(r"\n+", "\n\n", text).split("\n")
