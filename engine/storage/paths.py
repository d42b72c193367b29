"""Where runs and downloads live, and how files there are named, locked and replaced."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import platformdirs

from charrnn.corpora.catalogue import CORPORA, READY_MODELS, Download
from charrnn.engine.common.errors import CharRNNError, reason

SUFFIX = ".safetensors"
_READY = {name: entry.path for name, entry in READY_MODELS.items()}
_APP = "charrnn-tui"


class BusyError(CharRNNError):
    """Another process is writing the run."""


def user_path(typed: str | Path) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111  (pathlib's raises on a name such as ~draft.txt)


def home() -> Path:
    return user_path(os.environ.get("CHARRNN_HOME") or platformdirs.user_data_dir(_APP, False))


def download_path(name: str) -> Path:
    return home() / "downloads" / f"{name}.txt"


def needs_download(name: str) -> bool:
    return isinstance(CORPORA.get(name), Download) and not download_path(name).exists()


def run_path(name: str) -> Path:
    return home() / "runs" / f"{name}{SUFFIX}"


def saved_runs() -> list[tuple[float, Path]]:
    """Each with the time it was last saved, newest first."""
    dated = []
    for path in (home() / "runs").glob(f"[!.]*{SUFFIX}"):
        with suppress(FileNotFoundError):  # deleted by another process meanwhile
            dated.append((path.stat().st_mtime, path))
    return sorted(dated, reverse=True)


def fresh_run_paths(corpus_name: str) -> Iterator[Path]:
    """alice-1, alice-2, …, leaving out those that exist."""
    stem = re.sub(r"\W+", "-", corpus_name)[:40].strip("-") or "run"
    return (path for number in count(1) if not (path := run_path(f"{stem}-{number}")).exists())


def find_model(name: str | Path) -> Path:
    """The file that a path, a saved run's name or a ready-made model's name stands for."""
    for path in (user_path(name), _READY.get(str(name)), run_path(str(name))):
        if path and path.is_file():
            return path
    raise CharRNNError(f"{name} is neither a model file nor a saved run. `charrnn-tui list` shows the runs")


def is_model(name: str | Path) -> bool:
    """Whether an argument that may be a corpus or a model is the model."""
    path = user_path(name)
    if not path.exists():
        return str(name) in READY_MODELS or run_path(str(name)).is_file() or path.suffix == SUFFIX
    if not path.is_file():
        return False
    with path.open("rb") as file:  # safetensors: 8 bytes of length, then a JSON object
        return path.suffix == SUFFIX or file.read(10)[4:] == b'\0\0\0\0{"'


def short_name(path: Path) -> str:
    """What to type for a model."""
    return path.stem if path in (run_path(path.stem), _READY.get(path.stem)) else str(path)


def refuse_to_replace(path: Path, force: bool, *inputs: Path | str) -> None:
    if not path.exists():
        return
    if any(other and Path(other).exists() and path.samefile(other) for other in (*inputs, *_READY.values())):
        raise CharRNNError(f"{path} is being read, so it cannot be the output. Choose another name")
    if not path.is_file():
        raise CharRNNError(f"{path} is not a file. Give a file's name")
    if not force:
        raise CharRNNError(f"{path} exists. Choose another name, or add --force to replace it")


@contextmanager
def locked(path: Path, wait: float = 0) -> Iterator[None]:
    """The right to write `path`. The system takes it back from a process that is killed."""
    import filelock

    marker = path.resolve().with_name(f".{path.resolve().name}.lock")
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
        temporary.replace(path)
    except OSError as error:
        raise CharRNNError(f"Could not save {path}: {error.strerror or reason(error)}") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def rename_run(name: str | Path, new_name: str) -> Path:
    path = _own_run(name)
    if not re.fullmatch(r"\w[\w .+-]{0,59}", new_name) or new_name in CORPORA or new_name in READY_MODELS:
        raise CharRNNError(
            f"{new_name!r} cannot name a run. Use letters, digits and dashes, and no catalogue name"
        )
    target = run_path(new_name)
    if target == path:
        return path
    with locked(path), locked(target):
        if target.exists():
            raise CharRNNError(f"There is already a run named {new_name}. Choose another name")
        return path.rename(target)


def delete_run(name: str | Path) -> None:
    path = _own_run(name)
    with locked(path):
        path.unlink()


def _own_run(name: str | Path) -> Path:
    path = run_path(str(name))
    if Path(name).name != str(name) or not path.is_file():
        raise CharRNNError(f"{name} is not one of your saved runs. `charrnn-tui list` shows them")
    return path
