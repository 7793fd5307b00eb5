"""Reading a file that the browser sent. Its name is only ever shown, and never used as a path."""

import re
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from bigday_sim.base.errors import InputError

Value = TypeVar("Value")


def read_upload(name: str, content: bytes, read: Callable[[Path], Value]) -> tuple[Value, list[str]]:
    """What `read` makes of it, and any warnings. It is read as a file on disk is, with the same limits."""
    with TemporaryDirectory() as folder, warnings.catch_warnings(record=True, action="always") as caught:
        suffix = re.search(r"\.[a-z]{1,5}\Z", name.casefold())
        path = Path(folder) / f"upload{suffix[0] if suffix else ''}"
        path.write_bytes(content)
        try:
            value = read(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    return value, [str(each.message).replace(str(path), name) for each in caught if str(path) in str(each.message)]
