"""Writing a file so that nothing is lost: one writer at a time, and the whole file or none of it."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from charrnn.engine.common.errors import CharRNNError, reason
from charrnn.engine.storage.paths import READY_PATHS, short_name


class BusyError(CharRNNError):
    """Another process is writing the run."""


def refuse_to_replace(path: Path, force: bool, *inputs: Path | str) -> None:
    if not path.exists():
        return
    in_use = (Path(other) for other in (*inputs, *READY_PATHS.values()) if other)
    if any(other.exists() and path.samefile(other) for other in in_use):
        raise CharRNNError(f"{path} is being read, so it cannot be the output. Choose another name")
    if not path.is_file():
        raise CharRNNError(f"{path} is not a file. Give a file's name")
    if not force:
        raise CharRNNError(f"{path} exists. Choose another name, or add --force to replace it")


@contextmanager
def locked(path: Path, wait: float = 0.1) -> Iterator[None]:
    """The right to write `path`. The system takes it back from a process that is killed."""
    import filelock

    marker = _marker(path)
    lock = filelock.FileLock(marker, thread_local=False)
    try:
        lock.acquire(timeout=wait)
    except filelock.Timeout:
        raise BusyError(f"{short_name(path)} is being trained. Stop that first") from None
    except OSError as error:
        raise CharRNNError(
            f"Cannot write in {path.parent}: {error.strerror}. Choose another folder"
        ) from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows does not remove an open file
            marker.unlink()
        lock.release()


def is_locked(path: Path) -> bool:
    """It holds the lock for an instant, which is why `locked` waits a little by default."""
    if not _marker(path).exists():
        return False
    try:
        with locked(path, wait=0):
            return False
    except CharRNNError as error:
        return isinstance(error, BusyError)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then replaces `path` whole or not at all. Call it with the lock held."""
    path = path.resolve()
    folder = path.with_name(f".{path.name}.part")  # one name, so that the next save clears up after a kill
    temporary = folder / "new"
    try:
        folder.mkdir(exist_ok=True)
        temporary.touch()
        mode = (path if path.exists() else temporary).stat().st_mode
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        temporary.chmod(mode)  # safetensors writes files that only their owner can read
        _replace(temporary, path)
    except OSError as error:
        raise CharRNNError(f"Could not save {path}: {error.strerror or reason(error)}") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _marker(path: Path) -> Path:
    return path.resolve().with_name(f".{path.resolve().name}.lock")


def _replace(new: Path, path: Path) -> None:
    """Windows refuses while another program has the file open, as a reader or a virus scanner briefly does."""
    for _ in range(20):
        with suppress(PermissionError):
            new.replace(path)
            return
        time.sleep(0.1)
    new.replace(path)
