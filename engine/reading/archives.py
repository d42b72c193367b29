"""Compressed files and archives, unpacked in memory, within the limit on a corpus's size."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import PurePath

from charrnn.engine.common.errors import CharRNNError, reason
from charrnn.engine.reading.decoding import NotTextError

MOST_BYTES = 2**30
_SURELY_FITS = 1 << 26  # bytes; a larger stream is measured before it is kept
_MEDIA = {
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".webp",
    ".heic",
    ".tiff",
    ".mp3",
    ".m4a",
    ".wav",
    ".ogg",
    ".opus",
    ".flac",
    ".mp4",
    ".mov",
    ".mkv",
    ".avi",
}
_COMPRESSORS = {b"\x1f\x8b\x08": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}


class TooLargeError(CharRNNError):
    def __init__(self, name: object, size: int | None = None) -> None:
        amount = f"is {size / 2**30:.2f} GB" if size else "holds more than 1 GB"
        super().__init__(f"{name} {amount}, and the limit is 1 GB. Use a part of it")


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def is_archive(data: bytes) -> bool:
    return is_zip(data) or _is_tar(data) or _compressor(data) is not None


def unpack(name: str, data: bytes, room: int) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Each file inside, by name, and how to read it. Together they may fill `room` bytes."""
    import tarfile
    import zipfile

    with _naming_damage(name):
        if module := _compressor(data):
            inner = _decompress(name, data, module, room)
            yield str(PurePath(name).with_suffix("")), lambda: inner
        elif _is_tar(data):
            with tarfile.open(fileobj=io.BytesIO(data)) as tar:
                files = {member.name: member for member in tar if member.isfile()}
                if sum(member.size for member in files.values()) > room:
                    raise TooLargeError(name)
                for inside in sorted(files):
                    yield f"{name}/{inside}", getattr(tar.extractfile(files[inside]), "read", bytes)
        else:
            require_zip_fits(name, data, room)
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for inside in sorted(each for each in archive.namelist() if not each.endswith("/")):
                    yield f"{name}/{inside}", _naming_damage(name)(partial(archive.read, inside))


def require_zip_fits(name: str, data: bytes, room: int) -> None:
    """By the sizes that it declares, which reading it then enforces."""
    import zipfile

    with _naming_damage(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist() if not is_media(member.filename)) > room:
            raise TooLargeError(name)


def is_media(name: str) -> bool:
    """Pictures, sound and film: never opened in a folder or an archive, and not counted towards the limit."""
    return PurePath(name).suffix.lower() in _MEDIA


def _is_tar(data: bytes) -> bool:
    return data[257:262] == b"ustar" and b"\0" in data[:257]


def _compressor(data: bytes) -> str | None:
    module = next((module for magic, module in _COMPRESSORS.items() if data.startswith(magic)), None)
    return None if module == "bz2" and data[4:10] != b"1AY&SY" else module


def _decompress(name: str, data: bytes, module: str, room: int) -> bytes:
    with import_module(module).open(io.BytesIO(data)) as file:
        start: bytes = file.read(min(room, _SURELY_FITS) + 1)
        if len(start) <= min(room, _SURELY_FITS):
            return start
        if file.seek(room + 1) > room:  # seeking reads on, and keeps nothing
            raise TooLargeError(name)
        file.seek(0)
        return bytes(file.read())


@contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    import lzma
    import tarfile
    import zipfile
    import zlib

    try:
        yield
    except (
        OSError,
        EOFError,
        RuntimeError,
        zlib.error,
        lzma.LZMAError,
        tarfile.TarError,
        zipfile.BadZipFile,
    ) as error:
        cause = (
            "has a password"
            if "password" in str(error)
            else f"is damaged or cut short ({reason(error)[:80]})"
        )
        raise NotTextError(
            f"{name} {cause}. Unpack it yourself, or use another copy", "cannot be unpacked"
        ) from error
