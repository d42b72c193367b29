"""The page: a header that holds the model, and the scripts that run it.

The header names what it takes from the record, field by field, so nothing private can come along.
"""

import json
from base64 import b64encode
from dataclasses import asdict
from html import escape
from pathlib import Path
from string import Template

from charrnn.corpora.catalogue import CORPORA
from charrnn.corpora.credits import credits_for
from charrnn.engine.analysis.export import write_bytes
from charrnn.engine.common.arrays import Weights
from charrnn.engine.common.display import HEAT, amount, glyph, ink, one_line, visible
from charrnn.engine.common.modes import END
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.sharing.items import describe_items
from charrnn.engine.storage import small_tables
from charrnn.engine.text import contexts
from charrnn.engine.text.alphabet import Alphabet
from charrnn.engine.values.record import Record
from charrnn.engine.values.settings import DEFAULT_TEMPERATURE


def write_page(path: Path, force: bool, model: Path, record: Record, best: Weights) -> None:
    """Its title is the new file's name, since a run's own name is usually its corpus's."""
    shape = record.shape
    table = f" and {amount(shape.lookup_weights)} in its look-up table"
    page = Template(_part("page.html")).substitute(
        title=escape(one_line(path.stem)),
        network=shape,
        temperature=DEFAULT_TEMPERATURE,
        weights=f"{amount(shape.layer_weights)} weights in its layers{table * shape.has_lookups}",
        credits=_credits(record),
        style=_part("page.css"),
        script="\n".join(map(_part, ("network.js", "writing.js", "page.js"))),  # each uses those before it
        # With no "<" in it, nothing in the header can end its script element.
        header=json.dumps(_header(record.public(), best), separators=(",", ":")).replace("<", r"\u003c"),
    )
    write_bytes(path, force, page.encode(), model, *record.source.paths)


def _part(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _credits(record: Record) -> str:
    """For the starter that it comes from, and for a corpus of the catalogue."""
    lines = credits_for(record.starter or "")
    if corpus := CORPORA.get(record.source.path):
        lines.append(f"It learned from {record.source.path}: {corpus.credit}.")
    entries = "".join(f"<p>{escape(line)}</p>" for line in lines)
    return entries and f"<details><summary>Credits</summary>{entries}</details>"


def _header(record: Record, best: Weights) -> dict[str, object]:
    stepper = Stepper(record, best, Alphabet(record.alphabet))
    return {
        "shape": asdict(record.shape),
        "symbols": list(record.alphabet),
        "itemEnd": END if record.is_list else "",
        "opening": stepper.opening,
        "items": describe_items(stepper.form, record.is_list),
        "visible": {char: visible(char) for char in record.alphabet if visible(char) != char},
        "glyphs": {char: glyph(char) for char in record.alphabet if glyph(char) != char},
        "heat": [f"background: {colour}; color: {ink(colour)}" for colour in HEAT],
        "codes": stepper.alphabet.codes.tolist(),
        "letters": stepper.alphabet.letters.tolist(),
        "blankNgrams": stepper.contexts.blank.ngrams,
        "constants": {name: value for name, value in vars(contexts).items() if name.isupper()},
        "tensors": [
            {"name": name, "type": tensor.dtype.name, "base64": b64encode(tensor.tobytes()).decode()}
            for name, tensor in small_tables.pack(best).items()  # the very numbers that an export holds
        ],
    }
