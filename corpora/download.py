"""Fetch a catalogue entry once, check it against its hash and keep it."""

import time
from collections.abc import Callable
from pathlib import Path

import pooch
from requests import exceptions, get

from charrnn.corpora import catalogue

_TRIES, _PAUSE = 2, 1.5  # seconds between them
_MAY_PASS = (exceptions.HTTPError, exceptions.ConnectionError, exceptions.Timeout)


class DownloadError(Exception):
    """The file could not be had; the message says how to supply it by hand."""


def fetch(entry: catalogue.Download, target: Path, report: Callable[[float], None]) -> str:
    """The entry's text, from `target` when that already holds the right bytes."""
    url = f"{catalogue.HOST}/{entry.address}"

    def download(url: str, temporary: str, _: object) -> None:
        """pooch's own downloader reports only to a tqdm bar."""
        with get(url, stream=True, timeout=10) as response, Path(temporary).open("wb") as file:
            response.raise_for_status()
            for chunk in response.iter_content(1 << 15):
                file.write(chunk)
                report(min(1.0, file.tell() / entry.size))

    pooch.get_logger().disabled = True  # it writes to the terminal, over the screen
    for tries_left in reversed(range(_TRIES)):
        try:
            pooch.retrieve(url, f"sha256:{entry.sha256}", target.name, target.parent, downloader=download)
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
    if isinstance(error, OSError):
        return f"the download failed ({error})"
    return "the download has the wrong hash"
