"""Reading files as people save them, and writing them so that a crash leaves no half."""

import errno
import io
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from bigday_sim.base.errors import InputError, PlayError

MAX_FILE_SIZE = 1_000_000
UNFINISHED = ".unfinished-"
"""Starts the name of a file being written. Parquet readers skip names that start with a dot."""
LONGEST_NAME = 255
PAUSES_FOR_A_HELD_FILE = (0.02, 0.1, 0.3, 0.6)
DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)

WESTERN = "cp1252"
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
CODE_PAGES = [*(f"cp{number}" for number in range(1250, 1258)), "cp874", "cp932", "gbk", "cp949", "cp950"]
CLEAR_LEAD = 1.35
"""A few accents are little to go on, and chardet alone takes one small Windows-1252 file in thirty for another code
page. So another must be this many times as likely."""


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as a user gave it. No shell expands `~` inside quotes, after `=`, in Python or on Windows."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The name of a file or a folder is needed here, not {path!r}.")
    found = Path(path)
    with suppress(RuntimeError):  # there is no such user, so the name just starts with ~
        found = found.expanduser()
    try:
        found.stat()
    except ValueError:
        raise InputError(f"{str(path)!r} cannot name a file; remove its control characters.") from None
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG or any(len(part) > LONGEST_NAME for part in found.parts):
            raise InputError(f"{str(path)[:60]}… is too long; a file's name may have {LONGEST_NAME} bytes.") from None
    return found


def read_bytes(path: Path, limit: int = MAX_FILE_SIZE) -> bytes:
    path = user_path(path)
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
    return decoded(read_bytes(path), path)


def decoded(content: bytes, path: Path) -> str:
    """Unicode or any Windows code page, with any line ends."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding_of(content, path)).read()
    except UnicodeDecodeError:
        raise InputError(f"{path} has bytes that are not text; save it again as plain text, in UTF-8.") from None


def encoding_of(content: bytes, path: Path) -> str:
    from chardet import detect_all

    guesses = detect_all(
        content,
        ignore_threshold=True,
        include_encodings=UNICODE + CODE_PAGES,
        compat_names=False,
        max_bytes=MAX_FILE_SIZE,
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * (CLEAR_LEAD if guess["encoding"] == WESTERN else 1))
    if best["encoding"] is None:
        raise InputError(f"{path} is not a text file; save it as plain text, in UTF-8.")
    return best["encoding"]


class HeldFile(PermissionError):
    """A finished file could not take the place of this one."""


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(user_path(path)) as unfinished:
        unfinished.write_bytes(content)


def write_durably(path: Path, content: bytes) -> None:
    """For work that cannot be made again. It is on the disk before it takes the place of the old file, whose
    permissions it keeps. A link stays a link."""
    with writing(path), replacing(target := path.resolve()) as unfinished:
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, unfinished)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` unless an exception is raised."""
    unfinished = path.with_name(UNFINISHED + uuid.uuid4().hex)
    try:
        yield unfinished
        _put_in_place(unfinished, path)
    finally:
        unfinished.unlink(missing_ok=True)


def _put_in_place(unfinished: Path, path: Path) -> None:
    """Windows refuses while another program has either file open. A virus scanner soon lets go, but Excel does not."""
    for pause in PAUSES_FOR_A_HELD_FILE:
        with suppress(PermissionError):
            unfinished.replace(path)
            return
        time.sleep(pause)
    try:
        unfinished.replace(path)
    except PermissionError:
        reason = "it is read-only, or another program such as Excel has it open. Close it there, and try again"
        raise HeldFile(errno.EACCES, reason, str(path)) from None


def write_beside_others(path: Path, content: bytes) -> Path:
    """Under the first numbered name that is free, or that holds just this already."""
    with writing(path):
        free = (name for name in numbered_names(path) if not name.exists() or name.read_bytes() == content)
        write_atomically(name := next(free), content)
    return name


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
        raise write_error(path, error) from None


def write_error(what: Path | str, error: OSError) -> InputError | PlayError:
    if isinstance(error, HeldFile):  # it may be one of many in a run's folder
        what = error.filename
    if error.errno in DISK_FAULTS:
        return PlayError(f"{what} cannot be written: {error.strerror}. Make room, and run the same command again.")
    return InputError(f"{what} cannot be written: {error.strerror or error}.")
