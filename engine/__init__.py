"""The engine, and the Python API: `train`, `resume`, `load` and the `Model` they return.

Nothing heavy is imported until it is used, so that the screen and `--help` appear at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from charrnn.engine.common.errors import CharRNNError

if TYPE_CHECKING:
    from charrnn.engine.api.model import Model, delete, load, rename, resume, runs, train

__all__ = ["CharRNNError", "Model", "delete", "load", "rename", "resume", "runs", "train"]


def __getattr__(name: str) -> object:
    if name in __all__:
        return getattr(import_module("charrnn.engine.api.model"), name)
    raise AttributeError(name)
