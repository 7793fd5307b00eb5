"""Opening a stored run."""

from os import PathLike
from pathlib import Path
from typing import Any

from bigday_sim.core.errors import InputError
from bigday_sim.runs.directory import WITH_ROWS, RunDirectory
from bigday_sim.runs.manifest import Manifest, read_manifest
from bigday_sim.studies.result import Result
from bigday_sim.studies.tournament.result import TournamentResult


def load(folder: str | PathLike[str]) -> Any:
    """The result of the `tournament`, `balance` or `sweep` in a folder. It reads summaries, not rows."""
    directory, manifest = RunDirectory(Path(folder)), read_manifest(Path(folder))
    try:
        result = _result(directory, manifest)
        result.to_dict()
    except InputError:
        raise
    except (LookupError, ValueError, TypeError):
        raise InputError(
            f"{folder} is unfinished or damaged; run its command again, with this --out: {manifest.command}"
        ) from None
    return result


def _result(directory: RunDirectory, manifest: Manifest) -> Result:
    if manifest.study == "tournament":
        return TournamentResult(manifest, directory.shelf(WITH_ROWS).total(), directory)
    raise InputError(f"{directory.path} holds a {manifest.study!r} run, which this bigday-sim cannot read.")
