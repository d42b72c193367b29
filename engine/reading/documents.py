"""Documents, books, mail and notebooks. Each library is imported when it is needed."""

import io
import posixpath
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from charrnn.engine.common.display import plural
from charrnn.engine.reading.account import Account
from charrnn.engine.reading.decoding import NotTextError, detect
from charrnn.engine.reading.markup import laid_out, office_text, page_text
from charrnn.engine.reading.normalising import normalise

_WORD_JOINER = rb"{\uc1\u8288?}"  # in RTF
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OFFICE_PARTS = r"word/(document\d*|footnotes|endnotes)\.xml|content\.xml"
_MAIL = re.compile(rb"From \S+ .*\d{4}\r?\n[\w-]+: |(?=[\w-]+: )(?:.*\S\r?\n){0,200}?(?i:message-id): *<")
_MAIL_START = rb"(?m)^From \S+ .*\d\d:\d\d.*\n(?=[\w-]+:)"
_QUOTED = r"(?:^.*:\n\n?)?(?:^>.*\n?)+"  # with the line that says who wrote it
# pdfium marks a hyphen at a line's end with 2. The rest are where TeX's fonts keep what they do not name.
_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_UNNAMED = {0: "", 2: "", 0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—"}
_UNNAMED |= dict(enumerate(_LIGATURES, 0x0B)) | dict(enumerate(_LIGATURES, 0x1B))


def document_format(name: str, data: bytes) -> str | None:
    """By its content, since a docx or an EPUB is also a zip."""
    if re.match(rb"\W{0,99}%PDF-\d", data) or (name.lower().endswith(".pdf") and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise NotTextError(f"{name} has a password. Save a copy without one", "has a password")
    if data.startswith((b"{\\rtf", b"PK\3\4", _OLD_OFFICE)):
        import anydoc

        return anydoc.format_from_bytes(data)
    if _MAIL.match(data) or name.lower().endswith((".eml", ".mbox")):
        return "mail"
    return "notebook" if name.lower().endswith(".ipynb") else None


def document_text(name: str, data: bytes, kind: str, account: Account) -> str:
    if kind == "pdf":
        return _pdf_text(name, data, account)
    parts: Iterator[str]
    if kind == "mail":
        parts = _mail_bodies(data, account)
    elif kind == "notebook":
        import nbformat

        notebook = nbformat.convert(nbformat.reader.reads(data.decode("utf-8-sig")), 4)  # type: ignore[no-untyped-call]
        parts = (cell.source for cell in notebook.cells)
    elif kind == "epub":
        parts = _chapters(name, ZipFile(io.BytesIO(data)), account)
    elif kind in ("docx", "odt"):
        package = ZipFile(io.BytesIO(data))
        names = sorted(each for each in package.namelist() if re.fullmatch(_OFFICE_PARTS, each))
        parts = (office_text(package.read(each)) for each in names)
    else:
        import anydoc

        if kind == "rtf":  # anydoc drops empty paragraphs, so each is given something to hold
            data = re.sub(rb"\\\\|(\\par\b|\\\r?\n)", lambda end: _WORD_JOINER * bool(end[1]) + end[0], data)
        document: Any = anydoc.to_document(data)
        parts = (laid_out(list(_paragraphs(each.blocks))) for each in (document, *document.notes))
    return "\n\n".join(part.strip("\n") for part in parts if part.strip())


def _chapters(name: str, book: ZipFile, account: Account) -> Iterator[str]:
    from lxml import etree

    def parsed(path: str) -> Any:
        return etree.fromstring(book.read(path), etree.XMLParser(resolve_entities=False, recover=True))

    contents = parsed("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    package, folder = parsed(contents), posixpath.dirname(contents)
    paths = {item.get("id"): unquote(item.get("href", "")) for item in package.iter("{*}item")}
    lost = []
    for chapter in dict.fromkeys(each.get("idref") for each in package.iter("{*}itemref")):
        try:
            data = book.read(posixpath.normpath(posixpath.join(folder, paths[chapter])))
            yield page_text(data.decode(detect(data, name)), account)
        except Exception:  # whatever is wrong with one chapter, the rest can be read
            lost.append(paths.get(chapter, chapter))
    if lost and "META-INF/rights.xml" in book.namelist():
        raise NotTextError(f"{name} is locked by DRM. Use a copy that is not", "locked by DRM")
    if lost:
        account.notices.append(f"{name} is damaged: could not read {', '.join(lost)[:200]}.")


def _mail_bodies(data: bytes, account: Account) -> Iterator[str]:
    from email import message_from_bytes

    for raw in filter(None, re.split(_MAIL_START, data.removeprefix(BOM_UTF8))):
        message = message_from_bytes(re.sub(rb"(?m)^>(?=From )", b"", raw))
        # A body may come in several parts, with pictures between them, and once more as HTML.
        parts = [part for part in message.walk() if not part.get_filename()]
        plain = [part for part in parts if part.get_content_type() == "text/plain"]
        for part in plain or [part for part in parts if part.get_content_type() == "text/html"]:
            content: Any = part.get_payload(decode=True)
            try:
                text = content.decode(part.get_content_charset("ascii"))
            except (LookupError, UnicodeError):  # its charset is not stated, or wrongly
                text = content.decode(detect(content, "A message"), "replace")
            text = normalise(text) if plain else page_text(text, account)
            yield account.without("quoted mail", _QUOTED, text) if "in-reply-to" in message else text


def _paragraphs(blocks: Any) -> Iterator[str]:
    """From anydoc's model, which serves for RTF, old Word files and slides."""
    for block in blocks:
        cells = [slot.cell for row in block.table.grid for slot in row if slot.cell] if block.table else []
        for inner in (*cells, *(block.list.items if block.list else ()), block):
            yield from _paragraphs(inner.blocks or ())
        if block.content or block.text:
            yield _words(block).replace("\u2060", "").rstrip()


def _words(node: Any) -> str:
    return "\n" if node.kind == "line_break" else node.text or "".join(map(_words, node.content or ()))


class _Line(NamedTuple):
    text: str
    height: float  # above the foot of its page
    end_height: float  # lower, if pdfium has joined a hyphenated line to the next


def _pdf_text(name: str, data: bytes, account: Account) -> str:
    """Stanzas and paragraphs show only in where its lines stand."""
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
