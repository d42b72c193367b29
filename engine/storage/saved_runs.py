"""The user's saved runs: list, name, rename and delete them."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from charrnn.corpora.catalogue import CORPORA, READY_MODELS
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.places import home
from charrnn.engine.storage import atomic, model_file, notes
from charrnn.engine.storage.paths import SUFFIX, run_path
from charrnn.engine.values.notes import Notes
from charrnn.engine.values.record import Record
from charrnn.engine.values.runs import RunSummary


def dated_paths() -> list[tuple[float, Path]]:
    """Each with the time it was last saved, newest first."""
    dated = []
    for path in (home() / "runs").glob(f"[!.]*{SUFFIX}"):
        with suppress(FileNotFoundError):  # deleted by another process meanwhile
            dated.append((path.stat().st_mtime, path))
    return sorted(dated, reverse=True)


def fresh_run_paths(corpus_name: str) -> Iterator[Path]:
    """alice-1, alice-2, …, leaving out those that exist."""
    stem = re.sub(r"\W+", "-", corpus_name)[:56].strip("-") or "run"
    return (path for number in count(1) if not (path := run_path(f"{stem}-{number}")).exists())


def summaries() -> tuple[RunSummary, ...]:
    return tuple(_summary(path, modified) for modified, path in dated_paths())


def seconds_left_now(record: Record, saved_at: float) -> float | None:
    """For a run that has trained on since it was last saved."""
    left = record.seconds_left
    return None if left is None else max(0.0, left - (time.time() - saved_at))


def rename_run(run: str, new_name: str) -> Path:
    path = _own_run(run)
    if not re.fullmatch(r"\w[\w .+-]{0,59}", new_name) or new_name in CORPORA or new_name in READY_MODELS:
        raise CharRNNError(
            f"{new_name!r} cannot name a run. Use letters, digits and dashes, and no catalogue name"
        )
    target = run_path(new_name)
    if target == path:
        return path
    with atomic.locked(path), atomic.locked(target):
        if target.exists():
            raise CharRNNError(f"There is already a run named {new_name}. Choose another name")
        return path.rename(target)


def delete_run(run: str) -> None:
    path = _own_run(run)
    with atomic.locked(path):
        with suppress(CharRNNError):  # a damaged run can still be deleted
            if notes.read_notes(run_id := model_file.read_record(path).id) != Notes():
                notes.change_notes(run_id, lambda kept: replace(kept, deleted_run=path.stem))
        path.unlink()


def _own_run(name: str | Path) -> Path:
    path = run_path(str(name))
    if Path(name).name != str(name) or not path.is_file():
        raise CharRNNError(f"{name} is not one of your saved runs. `charrnn-tui list` shows them")
    return path


def _summary(path: Path, modified: float) -> RunSummary:
    try:
        record, size = model_file.read_record(path), path.stat().st_size
    except (CharRNNError, FileNotFoundError):
        return RunSummary(path.stem, modified)
    is_training = not record.progress.paused and atomic.is_locked(path)
    return RunSummary(
        name=path.stem,
        modified=modified,
        shape=record.shape,
        steps=record.progress.steps,
        heldout_loss=record.heldout_loss,
        finished=record.progress.finished,
        corpus=record.source.path,
        bytes=size,
        state="training" if is_training else "finished" if record.progress.finished else "paused",
        seconds_left=seconds_left_now(record, modified) if is_training else None,
        split=record.split_id,
    )
