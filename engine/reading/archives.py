"""Compressed files and archives, unpacked in memory, within the limit on a corpus's size."""

import io
import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import PurePath

from charrnn.engine.common.errors import CharRNNError
from charrnn.engine.reading.decoding import NotTextError

MOST_BYTES = 2**30
_SURELY_FITS = 1 << 26  # bytes; a larger stream is measured before it is kept
# Pictures, sound and film: never opened in a folder or an archive, and not counted towards the limit.
MEDIA = r"(?i)\.(png|jpe?g|gif|webp|heic|tiff|mp[34]|m4a|wav|ogg|opus|flac|mov|mkv|avi)$"
_COMPRESSORS = {b"\x1f\x8b\x08": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}


class TooLargeError(CharRNNError):
    def __init__(self, name: object, size: int | None = None) -> None:
        amount = f"is {size / 2**30:.2f} GB" if size else "holds more than 1 GB"
        super().__init__(f"{name} {amount}, and the limit is 1 GB. Use a part of it")


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def is_archive(data: bytes) -> bool:
    return is_zip(data) or _is_tar(data) or _compressor(data) is not None


def unpack(name: str, data: bytes, room: int) -> list[tuple[str, Callable[[], bytes]]]:
    """Each file inside, by name, and how to read it. Together they may fill `room` bytes."""
    import tarfile
    import zipfile

    if module := _compressor(data):
        inner = _decompress(name, data, module, room)
        return [(str(PurePath(name).with_suffix("")), lambda: inner)]
    if _is_tar(data):
        tar = tarfile.TarFile(fileobj=io.BytesIO(data))
        files = [
            (each.name, each.size, getattr(tar.extractfile(each), "read", bytes))
            for each in tar
            if each.isfile()
        ]
    else:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [each for each in archive.infolist() if not each.is_dir()]
        if any(each.flag_bits & 1 for each in members):
            raise NotTextError(f"{name} has a password. Unpack it yourself", "has a password")
        # Reading a member enforces the size that it declares.
        files = [(each.filename, each.file_size, partial(archive.read, each)) for each in members]
    if sum(size for inside, size, _ in files if not re.search(MEDIA, inside)) > room:
        raise TooLargeError(name)
    return [(f"{name}/{inside}", read) for inside, _, read in sorted(files, key=lambda file: file[0])]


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
