"""The text of HTML, and of the XML inside docx and odt files, with the author's lines and stanzas."""

import re
from itertools import pairwise
from typing import Any

from charrnn.engine.reading.account import Account

_LONGEST_LINE = 100  # characters; a longer paragraph is prose
_BLOCKS = re.compile(
    "p|h[1-6r]|div|body|section|article|header|footer|aside|main|blockquote|center|address|pre|figure|"
    "figcaption|[uod]l|li|d[dt]|table|t[rdh]|caption"
)
_MARGIN_NUMBER = re.compile(r"\b(line?-?n|ln\b|lnum|page-?(n|break)|noteref|fnanchor)", re.IGNORECASE)
_NOT_THE_PAGE = ("title", "nav", "script", "style", "noscript", "template", "svg", "rt", "rp")
# Second copies, deleted words, tab stops, comments, note marks and pictures' descriptions.
_NOT_THE_DOCUMENT = "Fallback del moveFrom tracked-changes tabs rt annotation note-citation desc title"
_CHARACTERS = {"br": "\n", "cr": "\n", "line-break": "\n", "tab": "\t", "noBreakHyphen": "-", "s": " "}
_IS_HEADING = "local-name() = 'h' or */*[local-name() = 'pStyle'][contains(@*, 'Heading') or @* = 'Title']"


def laid_out(paragraphs: list[str]) -> str:
    """A paragraph may be a line of verse, a whole stanza or prose. Empty ones are the author's blank lines."""
    gaps = sum(bool(above and not below) for above, below in pairwise(paragraphs[:-1]))
    prose = sum(len(each) for each in paragraphs if len(each) > _LONGEST_LINE and "\n" not in each)
    is_prose = prose > sum(map(len, paragraphs)) / 2 and gaps <= len(paragraphs) / 20
    text = "".join(f"\n{each}\n\n" if is_prose or "\n" in each else f"{each}\n" for each in paragraphs)
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")


def office_text(xml: bytes) -> str:
    from lxml import etree

    tree = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    etree.strip_elements(tree, *(f"{{*}}{tag}" for tag in _NOT_THE_DOCUMENT.split()), with_tail=False)
    for tag, character in _CHARACTERS.items():
        for element in tree.iter(f"{{*}}{tag}"):
            element.text = character * min(99, int(element.get(f"{{{tree.nsmap.get('text')}}}c", 1)))
    # In odt all of a paragraph is text. Word keeps it in certain elements, and codes in the others.
    holders = [] if "text" in tree.nsmap else [f"{{*}}{tag}" for tag in ("t", *_CHARACTERS)]
    is_heading = etree.XPath(_IS_HEADING)
    paragraphs = []
    # Backwards, so that a text box or a note is taken out of the paragraph that holds it.
    for element in reversed(list(tree.iter("{*}p", "{*}h"))):
        text = "".join(element.itertext(*holders, with_tail=not holders)).rstrip()
        ends_cell = element.getnext() is None and element.getparent().tag.endswith(("}tc", "}table-cell"))
        if ends_cell and len(element.getparent().findall("{*}p")) > 1:
            paragraphs.append("")
        paragraphs.append(f"\n{text}" if is_heading(element) else text)  # as several lines, it is set off
        element.clear(keep_tail=True)
    return laid_out(paragraphs[::-1])


def page_text(html: str, account: Account) -> str:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    html = re.sub(r"(?i)</(?:html|body)\s*>|\f", " ", html)  # the parser stops at one and spoils the other
    if (tree := etree.fromstring(html.encode(), parser)) is None:
        return ""
    if any("depth" in error.message for error in parser.error_log):  # it has dropped the rest
        raise RecursionError
    for element in tree.iter("span", "a", "sup"):
        number = "".join(element.itertext()) if element.attrib else ""
        is_marked = _MARGIN_NUMBER.search(" ".join(element.attrib.values()))
        if is_marked and len(number) < 12 and re.search(r"\d", number):
            account.removed["line, page and note numbers"] += len(number)
            element.clear(keep_tail=True)
        elif number.isdecimal() and (element.tail or "")[:1].isalpha():
            element.tail = f" {element.tail}"  # a verse's number, which only its style set apart
    etree.strip_elements(tree, *_NOT_THE_PAGE, with_tail=False)
    for element in tree.iter("br"):
        element.text = "\u2028"  # a line end that is not taken for space
    etree.strip_tags(tree, *{element.tag for element in tree.iter() if not _BLOCKS.fullmatch(element.tag)})
    return _block_text(tree)


def _block_text(block: Any) -> str:
    """Each block lays out those within it, so a poem inside a novel keeps its own spacing."""

    def lines(run: str | None) -> list[str]:
        if block.tag != "pre":
            run = re.sub(r"[ \t\n]+", " ", run or "").strip(" ")
        ended = re.sub(" ?\u2028 ?", "\n", run or "").removesuffix("\n")
        return [ended.rstrip()] if run else []

    paragraphs = lines(block.text)
    for child in block:
        text = _block_text(child)
        if text or child.tag in ("p", "hr") or "\u2028" in (child.text or ""):
            paragraphs.append(f"\n{text}" if child.tag[1:].isdigit() else text)  # a heading is set off
        paragraphs += lines(child.tail)
    return laid_out(paragraphs)
