"""The engine, and the names of its Python API.

Nothing heavy is imported until it is used, so that the screen and `--help` appear at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from charrnn.engine.common.errors import CharRNNError

if TYPE_CHECKING:
    from charrnn.engine.api.comparing import compare, memory, overlay
    from charrnn.engine.api.corpora import read
    from charrnn.engine.api.library import catalogue, delete, notes, rename, runs
    from charrnn.engine.api.model import Model, load
    from charrnn.engine.api.training import resume, train

__all__ = [
    "CharRNNError",
    "Model",
    "catalogue",
    "compare",
    "delete",
    "load",
    "memory",
    "notes",
    "overlay",
    "read",
    "rename",
    "resume",
    "runs",
    "train",
]
_MODULES = {
    "comparing": ("compare", "memory", "overlay"),
    "corpora": ("read",),
    "library": ("catalogue", "delete", "notes", "rename", "runs"),
    "model": ("Model", "load"),
    "training": ("resume", "train"),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"charrnn.engine.api.{module}"), name)
    raise AttributeError(name)
