"""Paths as users type them, and the folder that holds their data."""

import os
from collections.abc import Sequence
from pathlib import Path

import platformdirs

Place = str | Path | None
Sources = str | Path | Sequence[str | Path]  # one corpus, or several files to read as one


def user_path(typed: str | Path) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111  (pathlib's raises on a name such as ~draft.txt)


def home() -> Path:
    return user_path(os.environ.get("CHARRNN_HOME") or platformdirs.user_data_dir("charrnn-tui", False))
