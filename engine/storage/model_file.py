"""The model file: safetensors, with the record as versioned JSON metadata. docs/format.md describes it."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from charrnn.engine.common.arrays import Weights
from charrnn.engine.common.errors import CharRNNError, reason
from charrnn.engine.storage import atomic, small_tables
from charrnn.engine.storage.paths import READY_PATHS
from charrnn.engine.values.record import FORMAT, Record

_KEY = "charrnn"
_SIGNS_OF_DAMAGE = (SafetensorError, ValueError, TypeError, KeyError, AttributeError, RecursionError)


class StoredModel(NamedTuple):
    record: Record
    best: Weights  # the weights with the lowest held-out loss
    resume: Weights  # what continuing needs, if that was asked for and is there


def write(path: Path, record: Record, best: Weights, resume: Weights | None = None) -> None:
    """Atomically. Call it with the lock held."""
    # The standard library's JSON, since it can escape a path that is not valid Unicode.
    fields = {"format": FORMAT, **msgspec.to_builtins(record)}
    text = json.dumps(fields, separators=(",", ":"), allow_nan=False)
    tensors: dict[str, Any] = {}
    metadata = {_KEY: text}
    for group, weights in (("best", best), ("resume", resume or {})):
        packed = small_tables.pack(weights)
        tensors |= {f"{group}.{name}": np.ascontiguousarray(value) for name, value in packed.items()}
        metadata[group] = _checksum(text, packed)
    with atomic.replacing(path) as temporary:
        try:
            safetensors.numpy.save_file(tensors, temporary, metadata)
        except SafetensorError as error:
            raise OSError(str(error)) from error


def read_record(path: Path) -> Record:
    """Only the header, which is quick."""
    with _opened(path) as file:
        return _record(path, file)


def read_format(path: Path) -> int:
    with _opened(path) as file:
        return int(json.loads(file.metadata()[_KEY])["format"])


def is_resumable(path: Path) -> bool:
    with _opened(path) as file:
        _record(path, file)
        names = file.keys()
        return any(name.startswith("resume.") for name in names)


def read(path: Path, resume: bool = False) -> StoredModel:
    with _opened(path) as file:
        record = _record(path, file)
        best = _group(file, "best")
        if {name: value.shape for name, value in best.items()} != record.shape.tensors():
            raise ValueError("its weights do not fit its settings")
        return StoredModel(record, best, _group(file, "resume") if resume else {})


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safetensors.safe_open(path, "numpy") as file:
            yield file
    except OSError as error:
        raise CharRNNError(f"Cannot read {path}: {reason(error)}") from error
    except _SIGNS_OF_DAMAGE as error:
        raise CharRNNError(
            f"{path} is damaged, cut short or not a model ({reason(error)[:100]}). Use another copy"
        ) from error


def _record(path: Path, file: Any) -> Record:
    text = (file.metadata() or {}).get(_KEY)
    if text is None:
        raise CharRNNError(f"{path} was not written by charrnn-tui. Give a file made by train or export")
    fields = json.loads(text)
    if fields["format"] > FORMAT:
        raise CharRNNError(
            f"{path} has format {fields['format']}, newer than this version's {FORMAT}. Upgrade charrnn-tui"
        )
    # A ready-made model does not name itself, and a run before format 3 names only its parent.
    names = (name for name, ready in READY_PATHS.items() if ready == path or name == fields.get("parent"))
    fields["starter"] = fields.get("starter") or next(names, None)
    if fields["format"] == 1:  # format 3 only adds fields, whose defaults describe a format 2 run
        _from_format_1(fields)
    try:
        return msgspec.convert(fields, Record)
    except (msgspec.ValidationError, CharRNNError) as error:
        raise ValueError(str(error)) from error


def _from_format_1(fields: dict[str, Any]) -> None:
    """Its network is today's, with every n-gram up to the longest as its contexts, and no gate."""
    shape, plan = fields["shape"], fields["plan"]
    shape["contexts"] = [str(length) for length in range(2, min(shape.pop("ngrams"), 9) + 1)]
    plan["pinned"] = ["threads"] if plan["threads"] else []
    plan["threads"] = plan["threads"] or 1
    plan["table_rate"] *= not plan["classic"]
    fields["source"]["raw"] = True  # nothing was unpacked or trimmed
    plan["device"] = "cuda" if plan["device"] == "cuda" else "cpu"


def _group(file: Any, group: str) -> Weights:
    names, metadata, prefix = file.keys(), file.metadata(), f"{group}."
    weights = {name.removeprefix(prefix): file.get_tensor(name) for name in names if name.startswith(prefix)}
    if _checksum(metadata[_KEY], weights) != metadata[group]:
        raise ValueError("its checksum is wrong")
    small_tables.unpack(weights)
    if not all(value.dtype.kind == "f" and np.isfinite(value).all() for value in weights.values()):
        raise ValueError("its weights are not all finite numbers")
    return {name: value.astype(np.float32, copy=False) for name, value in weights.items()}


def _checksum(text: str, weights: Weights) -> str:
    total = zlib.crc32(text.encode())
    for name in sorted(weights):
        total = zlib.crc32(np.ascontiguousarray(weights[name]).data, zlib.crc32(name.encode(), total))
    return str(total)
