"""What the user wrote or chose beside a run: primes, steered text and starred items.

They are stored under the run's id and outside its file, so they are saved at once, follow a rename,
work for read-only models and never travel with a model that is shared.
"""

import os
import tempfile
import time
from collections.abc import Callable, Container
from contextlib import suppress
from pathlib import Path

import msgspec

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.places import home
from charrnn.engine.storage import atomic
from charrnn.engine.values.notes import Notes


def read_notes(run_id: str) -> Notes:
    try:
        return msgspec.json.decode(_path(run_id).read_bytes(), type=Notes)
    except (FileNotFoundError, NotADirectoryError):
        return Notes()
    except msgspec.DecodeError as error:
        raise CharRNNError(
            f"{_path(run_id)} is damaged ({error}). It will be kept beside the new notes"
        ) from error


def change_notes(run_id: str, change: Callable[[Notes], Notes]) -> Notes:
    """Apply `change` to what is on disk now, so that two windows on one model lose nothing."""
    with atomic.locked(_path(run_id), wait=2):
        notes = change(_read_or_set_aside(run_id))
        with atomic.replacing(_path(run_id)) as temporary:
            temporary.write_bytes(msgspec.json.encode(notes))
    return notes


def orphaned_notes(living_ids: Container[str]) -> list[Notes]:
    """Those of runs that have been deleted, oldest first."""
    found = []
    for path in sorted(_path("*").parent.glob("*.json"), key=lambda each: each.stat().st_mtime):
        if path.stem not in living_ids:
            with suppress(CharRNNError):
                found.append(read_notes(path.stem))
    return found


def rescue_notes(run_id: str, notes: Notes) -> Path:
    """Write them as plain text to the temporary folder, for when their own place is full."""
    handle, name = tempfile.mkstemp(".txt", f"rescued-notes-{run_id[:8]}-")
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        file.write(str(notes))
    return Path(name)


def _read_or_set_aside(run_id: str) -> Notes:
    """A damaged file is kept under another name, so that it cannot stop new words from being stored."""
    try:
        return read_notes(run_id)
    except CharRNNError:
        _path(run_id).rename(_path(run_id).with_suffix(f".damaged-{time.time_ns()}"))
        return Notes()


def _path(run_id: str) -> Path:
    return home() / "notes" / f"{run_id}.json"
