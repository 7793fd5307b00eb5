"""Files that commands write where the user says. Each replaces only what bigday-sim wrote, and nobody has edited."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.native import cache_folder


def note_as_ours(path: Path, role: str = "") -> None:
    """A file cannot say who wrote it, so its hash is kept in the cache. Without that, it is just never replaced."""
    with suppress(OSError, RuntimeError):
        (receipt := _receipt(path, role)).parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def is_ours(path: Path, role: str = "") -> bool:
    try:
        return _receipt(path, role).exists()
    except (OSError, RuntimeError):
        return False


def refuse_to_replace(flag: str, path: Path) -> None:
    if path.exists() and not is_ours(path):
        raise InputError(
            f"{flag} would overwrite {path}, which bigday-sim did not write, or which has been edited since; "
            "move that file, or use another name."
        )


def refuse_an_input(flag: str, path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"{flag} {path} would overwrite a file that this command reads; use another name.")


def _receipt(path: Path, role: str) -> Path:
    """The `role` tells a later part of one export from another export that has its name."""
    with path.open("rb") as file:
        return cache_folder() / "written" / file_digest(file, lambda: sha256(role.encode(errors="replace"))).hexdigest()
