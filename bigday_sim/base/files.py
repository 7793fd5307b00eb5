"""Reading files as people save them, and writing them so that a crash leaves no half."""

import errno
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from bigday_sim.base.errors import InputError, PlayError

MAX_FILE_SIZE = 1_000_000
UNFINISHED = ".unfinished-"
"""Starts the name of a file being written. Parquet readers skip names that start with a dot."""

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def read_bytes(path: Path, limit: int = MAX_FILE_SIZE) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file; check the name and the folder.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
    if len(content) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes.")
    return content


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends."""
    from chardet import detect

    content = read_bytes(path)
    encoding = detect(content, max_bytes=MAX_FILE_SIZE, include_encodings=ENCODINGS)["encoding"]
    with suppress(UnicodeDecodeError):
        if encoding and "\0" not in (text := content.decode(encoding)):
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    raise InputError(f"{path} is not a text file; save it as plain text, in UTF-8.")


def write_atomically(path: Path, content: bytes) -> None:
    unfinished = path.with_name(UNFINISHED + uuid.uuid4().hex)
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def numbered_names(path: Path) -> Iterator[Path]:
    """`game.txt`, `game-2.txt` and so on."""
    return (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))


def unused_name(path: Path) -> Path:
    return next(name for name in numbered_names(path) if not name.exists())


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write into a message. A full disk is not the user's mistake, but a wrong path is."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise PlayError(
                f"{path} cannot be written: {error.strerror}. Make room and run the same command again; "
                "it goes on from what is stored."
            ) from None
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None
