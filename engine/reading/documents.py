"""The words of documents and web pages, and the cells of spreadsheets. Each library is imported when needed."""

import io
import re
from itertools import pairwise

from charrnn.engine.common.display import plural
from charrnn.engine.common.errors import Notify, reason
from charrnn.engine.reading.decoding import NotTextError

SPREADSHEETS = ("xlsx", "ods", "xls")
_SIGNATURES = (b"%PDF-", b"{\\rtf", b"PK\3\4", b"\xd0\xcf\x11\xe0")  # the last is that of old Office files
_PAGE_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)
_INLINE = {"softbreak": "\n", "hardbreak": "\n", "image": "", "html_inline": ""}
_NOT_THE_PAGE = "//nav | //script | //style | //noscript | //template"


def document_format(data: bytes) -> str | None:
    """By its content, since a docx or an EPUB is also a zip."""
    if not data.startswith(_SIGNATURES):
        return None
    import anydoc

    return anydoc.format_from_bytes(data)


def document_text(name: str, data: bytes, notify: Notify) -> str:
    import anydoc

    try:
        try:
            markdown = anydoc.to_markdown_bytes(data, ocr="reject")  # its other choice would upload the file
        except anydoc.NeedsOcrError as scanned:
            if len(scanned.pages) == scanned.page_count:
                raise
            markdown = anydoc.to_markdown_bytes(_without_pages(data, scanned.pages), ocr="reject")
            notify(
                f"Left out {plural(len(scanned.pages), 'page')} of {name} that hold pictures and no readable text."
            )
    except anydoc.NeedsOcrError as error:
        message = f"{name} is a scanned PDF: its pages are pictures, with no text. Run it through OCR first"
        raise NotTextError(message, "a scanned PDF") from error
    except anydoc.ConvertError as error:
        raise NotTextError(
            f"{name} cannot be read: {reason(error)[:120]}. Save it as plain text", "unreadable"
        ) from error
    return _plain(markdown)


def is_web_page(name: str, start: str) -> bool:
    return name.lower().endswith((".html", ".htm", ".xhtml")) or bool(_PAGE_START.match(start))


def page_text(name: str, html: str) -> str:
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.html_engine import Inscriptis
    from inscriptis.model.config import ParserConfig
    from lxml import etree
    from lxml.html import HTMLParser

    parser = HTMLParser(encoding="utf-8", huge_tree=True)
    if (tree := etree.fromstring(html.encode(), parser)) is None:
        return ""
    too_deep = NotTextError(f"{name} has too many unclosed tags. Save it as plain text", "too deeply nested")
    if any("depth" in error.message for error in parser.error_log):  # the parser has dropped the rest
        raise too_deep
    for element in tree.xpath(_NOT_THE_PAGE):
        element.drop_tree()
    for element in tree.xpath("//table | //tr | //td | //th | //ul | //ol | //li"):
        element.tag = "div"  # or they would be drawn, with padding and bullets
    etree.strip_tags(tree, "font", "b", "i")  # old pages never close them
    try:
        text = Inscriptis(tree, ParserConfig(css=CSS_PROFILES["strict"])).get_text()
    except RecursionError:
        raise too_deep from None
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def spreadsheet_rows(name: str, data: bytes, notify: Notify) -> list[list[str]]:
    """Those of its largest sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = max(
            (book.get_sheet_by_name(each, load_merged_cells=False) for each in book.sheet_names),
            key=lambda each: each.height,
        )
        rows = sheet.to_python()
    except (CalamineError, ValueError) as error:
        raise NotTextError(
            f"{name} cannot be read: {reason(error)[:120]}. Save it as CSV", "unreadable"
        ) from error
    if len(book.sheet_names) > 1:
        notify(f"Of the sheets in {name}, read the longest: {sheet.name}.")
    return [
        [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row]
        for row in rows
    ]


def _without_pages(pdf: bytes, pages: list[int]) -> bytes:
    import pypdfium2

    result = io.BytesIO()
    with pypdfium2.PdfDocument(pdf) as document:
        for page in sorted(pages, reverse=True):
            document.del_page(page - 1)
        document.save(result)
    return result.getvalue()


def _plain(markdown: str) -> str:
    """Paragraphs set off by blank lines, and a list's items one to a line."""
    from markdown_it import MarkdownIt

    parts = []
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    for before, token in pairwise([tokens[0], *tokens] if tokens else []):
        if token.type in ("fence", "code_block"):
            parts.append(f"{token.content}\n")
        elif token.type in ("bullet_list_close", "ordered_list_close", "table_close"):
            parts.append("\n")
        elif line := "".join(_INLINE.get(each.type, each.content) for each in token.children or ()).strip():
            is_paragraph = before.type in ("paragraph_open", "heading_open") and not before.hidden
            parts.append(line + ("\n\n" if is_paragraph else "\n"))
    return re.sub(r"\n{3,}", "\n\n", "".join(parts)).rstrip("\n") + "\n"
