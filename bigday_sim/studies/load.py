"""Opening a stored run."""

from functools import cache
from os import PathLike
from typing import Any

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import user_path
from bigday_sim.runs.summary import Summary
from bigday_sim.store.directory import WITH_ROWS, RunDirectory, folder_for
from bigday_sim.store.manifest import Manifest, read_manifest
from bigday_sim.studies.analyse import evidence
from bigday_sim.studies.analyse.result import Analysis
from bigday_sim.studies.balance.findings import games_for
from bigday_sim.studies.balance.result import BalanceResult, findings_of
from bigday_sim.studies.common.result import Result
from bigday_sim.studies.sweep import result as sweep
from bigday_sim.studies.tournament.by_players import Tournaments
from bigday_sim.studies.tournament.result import TournamentResult


def load(folder: str | PathLike[str]) -> Any:
    """The result of the `tournament`, `balance`, `analyse` or `sweep` in a folder. It reads summaries, not rows."""
    directory, manifest = RunDirectory(user_path(folder)), read_manifest(user_path(folder))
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


def _result(directory: RunDirectory, run: Manifest) -> Result:
    @cache
    def finished(part: str, games: int) -> Summary:
        summary = directory.store(part).total()
        if summary.sums["games"] != games:
            raise LookupError(part)
        return summary

    if run.study == "tournament" and (counts := run.settings.get("players")):
        return Tournaments(run, {count: load(folder_for(directory.path, int(count))) for count in counts})
    if run.study == "tournament":
        return TournamentResult(run, directory.store(WITH_ROWS).total(), directory)
    if run.study == "analyse":
        return Analysis(run, lambda part: finished(part.name, evidence.games_for(part, run)))
    if run.study == "sweep":
        return sweep.SweepResult(run, lambda part: finished(part, sweep.games_for(part, run)))
    if run.study == "balance":
        return BalanceResult(run, findings_of(run, lambda part: finished(part.name, games_for(part, run))))
    raise InputError(
        f"{directory.path} holds a {run.study} run, and only a tournament, a balance, an analysis or a sweep can "
        "be loaded; "
        "its report.html and summary.json have its result."
    )
