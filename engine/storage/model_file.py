"""The model file: safetensors, with the record as versioned JSON metadata. docs/format.md describes it."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import safetensors
import safetensors.numpy

from charrnn.engine.common.arrays import Weights
from charrnn.engine.common.errors import CharRNNError, reason
from charrnn.engine.storage import atomic, small_tables
from charrnn.engine.storage.migrations import migrate
from charrnn.engine.storage.paths import READY_PATHS
from charrnn.engine.values.record import FORMAT, Record

_KEY = "charrnn"


class StoredModel(NamedTuple):
    record: Record
    best: Weights  # the weights with the lowest held-out loss
    resume: Weights  # what continuing needs, if that was asked for and is there


def write(path: Path, record: Record, best: Weights, resume: Weights | None = None) -> None:
    """Atomically. Call it with the lock held."""
    # The standard library's JSON, since it can escape a path that is not valid Unicode.
    text = json.dumps(
        {"format": FORMAT, **msgspec.to_builtins(record)}, separators=(",", ":"), allow_nan=False
    )
    groups = {"best": small_tables.pack(best), "resume": small_tables.pack(resume or {})}
    tensors = {
        f"{group}.{name}": np.ascontiguousarray(value)
        for group in groups
        for name, value in groups[group].items()
    }
    sums = {group: str(_checksum(text, weights)) for group, weights in groups.items()}
    with atomic.replacing(path) as temporary:
        try:
            safetensors.numpy.save_file(tensors, temporary, {_KEY: text, **sums})
        except safetensors.SafetensorError as error:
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
    except (
        safetensors.SafetensorError,
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        RecursionError,
    ) as error:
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
    try:
        return msgspec.convert(migrate(fields), Record)
    except (msgspec.ValidationError, CharRNNError) as error:
        raise ValueError(str(error)) from error


def _group(file: Any, group: str) -> Weights:
    names, metadata = file.keys(), file.metadata()
    weights = {
        name.partition(".")[2]: file.get_tensor(name) for name in names if name.startswith(f"{group}.")
    }
    if str(_checksum(metadata[_KEY], weights)) != metadata[group]:
        raise ValueError("its checksum is wrong")
    small_tables.unpack(weights)
    if not all(value.dtype.kind == "f" and np.isfinite(value).all() for value in weights.values()):
        raise ValueError("its weights are not all finite numbers")
    return {name: value.astype(np.float32, copy=False) for name, value in weights.items()}


def _checksum(text: str, weights: Weights) -> int:
    total = zlib.crc32(text.encode())
    for name in sorted(weights):
        total = zlib.crc32(np.ascontiguousarray(weights[name]).data, zlib.crc32(name.encode(), total))
    return total
