"""What the user wrote or chose beside a run: primes, steered text and starred items.

They are stored under the run's id and outside its file, so they are saved at once, follow a rename,
work for read-only models and never travel with a model that is shared.
"""

from collections.abc import Callable
from pathlib import Path

import msgspec

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.places import home
from charrnn.engine.common.results import Notes
from charrnn.engine.storage import atomic


def read_notes(run_id: str) -> Notes:
    try:
        return msgspec.json.decode(_path(run_id).read_bytes(), type=Notes)
    except (FileNotFoundError, NotADirectoryError):
        return Notes()
    except msgspec.DecodeError as error:
        raise CharRNNError(f"{_path(run_id)} is damaged ({error}). Mend it or move it away") from error


def change_notes(run_id: str, change: Callable[[Notes], Notes]) -> Notes:
    """Apply `change` to what is on disk now, so that two windows on one model lose nothing."""
    with atomic.locked(_path(run_id), wait=2):
        notes = change(read_notes(run_id))
        with atomic.replacing(_path(run_id)) as temporary:
            temporary.write_bytes(msgspec.json.encode(notes))
    return notes


def _path(run_id: str) -> Path:
    return home() / "notes" / f"{run_id}.json"
