"""JSON and JSON Lines, as one column for each field at any depth."""

import html
import json
import re
from collections.abc import Iterator

from charrnn.engine.reading.columns import TableColumn
from charrnn.engine.reading.decoding import NotTextError
from charrnn.engine.reading.delimited import columns_of

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_ASSIGNMENT = re.compile(r"\s*window\.[\w.]+ *= *(?=[\[{])")  # how a Twitter archive wraps its JSON
_SPACE = re.compile(r"[\s;]*")
_MOST_FIELDS = 40  # an object with more keys is a collection, and its keys are data


def is_json(name: str, start: str) -> bool:
    return name.lower().endswith(_SUFFIXES) or (
        name.lower().endswith(".js") and bool(_ASSIGNMENT.match(start))
    )


def json_columns(name: str, text: str, wanted: str | None) -> list[TableColumn]:
    """A field's name is its path, such as messages.text. Arrays add nothing to it."""
    fields: dict[str, list[str]] = {}
    try:
        documents = list(_documents(text))
        rows = documents[0] if len(documents) == 1 else documents
        if isinstance(rows, list) and rows and all(_is_row(row) for row in rows):
            return columns_of(
                name, [["" if cell is None else str(cell) for cell in row] for row in rows], wanted
            )
        _gather(documents, "", fields)
    except json.JSONDecodeError as error:
        raise NotTextError(
            f"{name}, line {error.lineno}: not valid JSON ({error.msg}). Mend it, or add --raw",
            "not valid JSON",
        ) from error
    except (RecursionError, ValueError) as error:
        raise NotTextError(
            f"{name} is nested too deeply, or holds too long a number. Add --raw", "not valid JSON"
        ) from error
    return [TableColumn(path or "value", values) for path, values in fields.items()]


def _documents(text: str) -> Iterator[object]:
    """One, or one to a line."""
    decoder, wrapper = json.JSONDecoder(strict=False), _ASSIGNMENT.match(text)
    place = wrapper.end() if wrapper else 0
    while (space := _SPACE.match(text, place)) and space.end() < len(text):
        try:
            document, place = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:  # a line that stops short is noticed only on the next
            raise json.JSONDecodeError(error.msg, text, len(text[: error.pos].rstrip())) from None
        yield document


def _is_row(value: object) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, list | dict) for cell in value)


def _is_styled_span(value: object) -> bool:
    return isinstance(value, dict) and value.keys() >= {"type", "text"}


def _gather(value: object, path: str, fields: dict[str, list[str]]) -> None:
    if isinstance(value, dict):
        is_collection = len(value) > _MOST_FIELDS and len({type(each) for each in value.values()}) == 1
        for key, each in value.items():
            if is_collection:
                _gather(key, f"{path}.key".lstrip("."), fields)
            _gather(each, path if is_collection else f"{path}.{key}".lstrip("."), fields)
    elif isinstance(value, list) and path.rpartition(".")[2] == "text" and any(map(_is_styled_span, value)):
        # Telegram splits one message wherever its style changes.
        _gather(
            "".join(str(each.get("text", "") if isinstance(each, dict) else each) for each in value),
            path,
            fields,
        )
    elif isinstance(value, list):
        for each in value:
            _gather(each, path, fields)
    elif value is not None and (text := str(value).strip()):
        fields.setdefault(path, []).append(html.unescape(text) if path.endswith("full_text") else text)
