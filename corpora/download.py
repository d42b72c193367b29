"""Fetch a catalogue entry once, check it against its hash and keep it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pooch

from charrnn.corpora import catalogue


class DownloadError(Exception):
    """The file could not be had; the message says how to supply it by hand."""


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch calls."""

    report: Callable[[float], None]
    size: int
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        self.report(min(1.0, self.done / self.size))

    def reset(self) -> None: ...

    def close(self) -> None: ...


def fetch(entry: catalogue.Download, target: Path, report: Callable[[float], None]) -> str:
    """The entry's text, from `target` when that already holds the right bytes."""
    url = f"{catalogue.HOST}/{entry.address}"
    downloader = pooch.HTTPDownloader(progressbar=_Bar(report, entry.size), chunk_size=1 << 15, timeout=10)
    pooch.get_logger().disabled = True  # it writes to the terminal, over the screen
    try:
        pooch.retrieve(url, f"sha256:{entry.sha256}", target.name, target.parent, downloader=downloader)
    except (OSError, ValueError) as error:
        cause = "the download failed" if isinstance(error, OSError) else "the download has the wrong hash"
        raise DownloadError(
            f"{target.stem}: {cause}. Fetch {url} yourself and save it as {target}"
        ) from error
    return "\n".join(target.read_text(encoding="utf-8-sig").split("\n")[slice(*entry.lines)])
