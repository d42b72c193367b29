"""What there is to open: the catalogue and the saved runs."""

from contextlib import suppress
from dataclasses import dataclass

from charrnn.corpora.catalogue import CORPORA, READY_MODELS
from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.storage import model_file, paths, saved_runs
from charrnn.engine.storage.notes import orphaned_notes, read_notes
from charrnn.engine.values.notes import Notes
from charrnn.engine.values.runs import RunSummary

rename = saved_runs.rename_run
delete = saved_runs.delete_run


@dataclass(frozen=True)
class CatalogueEntry:
    name: str
    about: str
    credit: str
    offline: bool = True


@dataclass(frozen=True)
class Catalogue:
    corpora: tuple[CatalogueEntry, ...]
    models: tuple[CatalogueEntry, ...]
    runs: tuple[RunSummary, ...]


def catalogue() -> Catalogue:
    """Everything that has a name: corpora, ready-made models and saved runs."""
    corpora = (
        CatalogueEntry(name, entry.about, entry.credit, not paths.needs_download(name))
        for name, entry in CORPORA.items()
    )
    models = (CatalogueEntry(name, entry.about, entry.credit) for name, entry in READY_MODELS.items())
    return Catalogue(tuple(corpora), tuple(models), saved_runs.summaries())


def runs() -> list[str]:
    """The names of the saved runs, newest first."""
    return [path.stem for _, path in saved_runs.dated_paths()]


def notes(run: str | None = None) -> list[Notes]:
    """The notes of a model, or of a deleted run by its last name. With no name, those of every deleted run."""
    if run is not None and paths.is_model(run):
        return [read_notes(model_file.read_record(paths.find_model(run)).id)]
    living = set()
    for path in (*(path for _, path in saved_runs.dated_paths()), *paths.READY_PATHS.values()):
        with suppress(CharRNNError):
            living.add(model_file.read_record(path).id)
    found = [each for each in orphaned_notes(living) if run in (None, each.deleted_run)]
    if run is not None and not found:
        raise CharRNNError(
            f"{run} is not a model, and no deleted run of that name left notes. `charrnn-tui notes` shows all that did"
        )
    return found
