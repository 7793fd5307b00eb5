"""Opening a stored run."""

from importlib import import_module
from importlib.util import find_spec
from os import PathLike
from typing import Any

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import user_path
from bigday_sim.store.directory import RunFolder, open_run


def load(folder: str | PathLike[str]) -> Any:
    """The result of the `tournament`, `balance`, `analyse` or `sweep` in a folder. It reads sums, and no rows."""
    run = open_run(user_path(folder))
    if not (reopen := _reopen_function(run)):
        raise InputError(
            f"{folder} holds a {run.manifest.study} run, and only a tournament, a balance, an analysis or a sweep can "
            "be loaded; its report.html and summary.json have its result."
        )
    try:
        result = reopen(run)
        result.to_dict()
    except InputError:
        raise
    except (LookupError, ValueError, TypeError):
        raise InputError(
            f"{folder} is unfinished or damaged; run its command again, with this --out: {run.manifest.command}"
        ) from None
    return result


def _reopen_function(run: RunFolder) -> Any:
    """A study can be loaded if its folder has a `result.py` with a function `reopen`."""
    package = f"{__package__}.{run.manifest.study}"
    spec = find_spec(package) if run.manifest.study.isidentifier() else None
    if not (spec and spec.submodule_search_locations and find_spec(f"{package}.result")):
        return None
    return getattr(import_module(f"{package}.result"), "reopen", None)
