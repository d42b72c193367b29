"""What a name on a command line stands for. It is quick to import, for the app's first frame."""

import shlex
import subprocess
import sys
from pathlib import Path
from typing import Literal

from charrnn.corpora.catalogue import CORPORA
from charrnn.engine.common.places import user_path
from charrnn.engine.storage import paths


def kind_of(name: str) -> Literal["model", "corpus"] | None:
    """None if there is no such file, run or catalogue entry."""
    if paths.is_model(name):
        return "model"
    return "corpus" if name in CORPORA or user_path(name).exists() else None


def resume_command(path: Path) -> str:
    """What to type to go on with the run in `path`."""
    words = ["charrnn-tui", "resume", paths.short_name(path)]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
