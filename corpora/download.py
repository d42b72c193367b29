"""Fetch a catalogue entry once, check it against its hash and keep it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pooch
from requests import exceptions

from charrnn.corpora import catalogue

_TRIES, _PAUSE = 2, 1.5  # seconds between them
_MAY_PASS = (exceptions.HTTPError, exceptions.ConnectionError, exceptions.Timeout)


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
    for tries_left in reversed(range(_TRIES)):
        try:
            pooch.retrieve(url, f"sha256:{entry.sha256}", target.name, target.parent, downloader=downloader)
            break
        except (OSError, ValueError) as error:
            if not (tries_left and isinstance(error, _MAY_PASS)):
                advice = f"Fetch {url} yourself and save it as {target}"
                raise DownloadError(f"{target.stem}: {_cause(error)}. {advice}") from error
            time.sleep(_PAUSE)
    return "\n".join(target.read_text(encoding="utf-8-sig").split("\n")[slice(*entry.lines)])


def _cause(error: Exception) -> str:
    if isinstance(error, exceptions.HTTPError) and (response := error.response) is not None:
        return f"the download failed, as the server answered {response.status_code} {response.reason}"
    if isinstance(error, exceptions.SSLError):
        return "the download failed, as the server's certificate is not trusted (a proxy, or a wrong clock?)"
    if isinstance(error, exceptions.ConnectionError | exceptions.Timeout):
        return "the download failed, as the server could not be reached"
    return (
        f"the download failed ({error})" if isinstance(error, OSError) else "the download has the wrong hash"
    )
