"""Where runs and downloads live, and which file a name stands for."""

from pathlib import Path

from charrnn.corpora.catalogue import CORPORA, READY_MODELS, Download
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.common.places import home, user_path

SUFFIX = ".safetensors"
READY_PATHS = {name: entry.path for name, entry in READY_MODELS.items()}


def download_path(name: str) -> Path:
    return home() / "downloads" / f"{name}.txt"


def needs_download(name: str) -> bool:
    return isinstance(CORPORA.get(name), Download) and not download_path(name).exists()


def downloaded() -> tuple[str, ...]:
    return tuple(name for name in CORPORA if download_path(name).is_file())


def run_path(name: str) -> Path:
    return home() / "runs" / f"{name}{SUFFIX}"


def find_model(name: str | Path) -> Path:
    """The file that a path, a saved run's name or a ready-made model's name stands for."""
    for path in (user_path(name), READY_PATHS.get(str(name)), run_path(str(name))):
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
    return path.stem if path in (run_path(path.stem), READY_PATHS.get(path.stem)) else str(path)
