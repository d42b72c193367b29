"""What there is to open: the catalogue and the saved runs."""

from dataclasses import dataclass

from charrnn.corpora.catalogue import CORPORA, READY_MODELS
from charrnn.engine.common.results import RunSummary
from charrnn.engine.storage import paths, saved_runs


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


def rename(run: str, new_name: str) -> None:
    saved_runs.rename_run(run, new_name)


def delete(run: str) -> None:
    saved_runs.delete_run(run)
