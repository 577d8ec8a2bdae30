"""Zip archives, including those packed with zstd, within the limits."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sitegen import limits
from sitegen.readers.containers.opening import Request


def unpacked(archive: Any) -> int:
    return sum(entry.file_size for entry in archive.infolist())


@contextmanager
def opened(request: Request) -> Iterator[Any]:
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile

    try:
        with request.open() as stream, zipfile.ZipFile(stream) as archive:
            request.require(len(archive.infolist()), limits.ROWS // 20, "files in an archive")
            request.require(unpacked(archive), request.unpacked_limit, "bytes that a file of its size may unpack to")
            # The other methods unpack without bound, whatever size the archive declares.
            allowed = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
            if any(entry.compress_type not in allowed or entry.flag_bits & 1 for entry in archive.infolist()):
                raise zipfile.BadZipFile("it has a password, or is packed in an unusual way")
            yield archive
    except (zipfile.BadZipFile, ZstdError, NotImplementedError, ValueError) as error:
        cause = f"The archive cannot be read: {error}."
        raise request.refusal("unreadable file", cause, "Copy it again: it may have been cut short.") from None


def document(request: Request, archive: Any, name: str) -> Any:
    size = archive.getinfo(name).file_size
    request.require(size, limits.DOCUMENT_BYTES, "bytes in a JSON document")
    with archive.open(name) as member:
        # Asking for the declared size stops a member that lies about it.
        return request.parse(member.read(size).decode())
