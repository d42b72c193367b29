"""What there is to open: saved runs and downloads."""

from pathlib import Path

from charrnn.corpora.catalogue import CORPORA
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.protocol.events import Listed, SavedRun
from charrnn.engine.storage import model_file
from charrnn.engine.storage import paths as store


def listing() -> Listed:
    downloaded = tuple(name for name in CORPORA if store.download_path(name).is_file())
    return Listed(tuple(summary(path, modified) for modified, path in store.saved_runs()), downloaded)


def summary(path: Path, modified: float) -> SavedRun:
    try:
        record = model_file.read_record(path)
    except CharRNNError:
        return SavedRun(path.stem, modified)
    progress = record.progress
    return SavedRun(
        path.stem,
        modified,
        record.shape,
        progress.steps,
        record.heldout_loss,
        progress.finished,
        record.source.path,
    )
