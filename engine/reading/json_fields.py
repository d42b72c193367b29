"""JSON and JSON Lines as a table: a row for each thing in an array, and a column for each field at any depth."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from charrnn.engine.reading.account import Account
from charrnn.engine.reading.columns import Table
from charrnn.engine.reading.decoding import NotTextError
from charrnn.engine.reading.delimited import table_of

_ASSIGNMENT = re.compile(r"\s*window\.[\w.]+ *= *(?=[\[{])")  # how a Twitter archive wraps its JSON
_SPACE = re.compile(r"[\s;]*")
_HALF = re.compile(r"(?i)\\ud[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..)\\ud[c-f]")
_BYTES = re.compile(r"(?<!\\)(?:\\u00[89a-f][0-9a-f])+")
_MOST_FIELDS = 40  # an object with more keys is a collection, and its keys are data
# By field, the values that mark what a program wrote, or someone else: in Slack, Discord, Twitter and Messenger.
_NOT_SAID = {
    "subtype": r"(channel|group|bot)_\w+|pinned_item|reminder_add|tombstone",
    "type": r"GuildMemberJoin|ChannelPinnedMessage|ChannelNameChange|Recipient(Add|Remove)|ThreadCreated",
    "full_text": r"(?s)RT @\w+: .*",
    "content": r".{1,60} sent an attachment\.|.{0,60}[Rr]eacted .{1,16} to your message ?",
}
# Ids and links that Slack and Twitter put into a message. What they were labelled with stays.
_CODES = (
    r"<[@#][A-Z0-9]+> ?|<(?:[@#!]|https?:|mailto:)[^|<>]*\|([^<>]*)>|<!?(https?:[^<>]*|here|channel)>|"
    r" ?https?://t\.co/\w+"
)


def is_json(name: str, start: str) -> bool:
    return name.lower().endswith((".json", ".jsonl", ".ndjson")) or bool(_ASSIGNMENT.match(start))


def json_table(name: str, text: str, wanted: list[str], account: Account) -> Table:
    """A field's name is its path, such as messages.text. Arrays add nothing to it."""
    with suppress(UnicodeError):  # Facebook and Instagram escape each byte of UTF-8 as if it were a character
        text = _BYTES.sub(lambda run: bytes.fromhex(run[0].replace("\\u00", "")).decode(), text)
    try:
        documents = list(_documents(text))
    except json.JSONDecodeError as error:
        message = f"{name}, line {error.lineno}: not valid JSON ({error.msg}). Mend it, or add --raw"
        raise NotTextError(message, "not valid JSON") from error
    rows = documents[0] if len(documents) == 1 else documents
    if isinstance(rows, list) and rows and all(map(_is_row, rows)):
        cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
        return table_of(name, cells, wanted, account)
    half = _HALF.search(text)
    table = Table(name, half_character_line=text.count("\n", 0, half.start()) + 1 if half else 0)
    _gather(documents, "", 0, table, account)
    return table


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


def _is_collection(value: dict[str, Any]) -> bool:
    """Whether its keys name things of one kind, and not the fields of one thing."""
    if len(value) < 3 or len({type(each) for each in value.values()}) > 1:
        return False
    shapes = Counter(frozenset(each) for each in value.values() if isinstance(each, dict))
    are_alike = max(shapes.values(), default=0) > len(value) / 2
    return are_alike or len(value) > _MOST_FIELDS or all(re.fullmatch(r"[\W\d]+", key) for key in value)


def _gather(value: Any, path: str, row: int, table: Table, account: Account) -> None:
    def new_row() -> int:
        table.parents[len(table.parents) + 1] = row
        return len(table.parents)

    if isinstance(value, dict) and _is_collection(value):
        for key, each in value.items():
            _gather(key, f"{path}.key".lstrip("."), inner := new_row(), table, account)
            _gather(each, path, inner, table, account)
    elif isinstance(value, dict):
        for key, each in _as_said(value, account).items():
            _gather(each, f"{path}.{key}".lstrip("."), row, table, account)
    elif isinstance(value, list):
        if all(isinstance(each, dict) and type(each.get("timestamp_ms")) is int for each in value):
            # Messenger puts the newest first.
            value = sorted(value, key=lambda each: each["timestamp_ms"])
        for each in value:
            _gather(each, path, new_row(), table, account)
    elif value is not None and (text := str(value).strip()):
        table.cells.setdefault(path or "value", {})[row] = text


def _as_said(message: dict[str, Any], account: Account) -> dict[str, Any]:
    """If it is a message in an export, it is left with what its sender wrote."""
    key = next((key for key in ("full_text", "text", "content") if key in message), "")
    said = message.get(key)
    if isinstance(said, list) and any(map(_is_styled_span, said)):
        # Telegram splits one message wherever its style changes.
        spans = (span["text"] if _is_styled_span(span) else span for span in said)
        return message | {key: "".join(span for span in spans if isinstance(span, str))}
    if not (isinstance(said, str) and message.keys() & {"full_text", "ts", "timestamp", "timestamp_ms"}):
        return message
    if any(re.fullmatch(pattern, str(message.get(name))) for name, pattern in _NOT_SAID.items()):
        return message | {key: account.shortened("retweets and announcements", said, "")}
    if key == "full_text" or "ts" in message:
        said = html.unescape(account.without("ids and links", _CODES, said, r"\1\2"))
    return message | {key: said}
