"""Bringing a record that an earlier release stored up to the present format."""

from typing import Any

Fields = dict[str, Any]


def migrate(fields: Fields) -> Fields:
    """Format 3 only adds fields, whose defaults describe a format 2 run."""
    if fields["format"] == 1:
        _from_format_1(fields)
    return fields


def _from_format_1(fields: Fields) -> None:
    """Its network is today's, with every n-gram up to the longest as its contexts, and no gate."""
    shape, plan = fields["shape"], fields["plan"]
    shape["contexts"] = [str(length) for length in range(2, min(shape.pop("ngrams"), 9) + 1)]
    plan["pinned"] = ["threads"] if plan["threads"] else []
    plan["threads"] = plan["threads"] or 1
    plan["table_rate"] *= not plan["classic"]
    fields["source"]["raw"] = True  # nothing was unpacked or trimmed
    plan["device"] = "cuda" if plan["device"] == "cuda" else "cpu"
