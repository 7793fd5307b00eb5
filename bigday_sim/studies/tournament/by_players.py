"""A tournament at each of several numbers of players."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bigday_sim.present.document import Document, Plot, Table, listed, numbered, percent, seat_name
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.result import Result, estimate_in, footnote_for, frame, new_document
from bigday_sim.studies.tournament.result import TournamentResult

if TYPE_CHECKING:
    from pandas import DataFrame


class Tournaments(Result):
    """`by_players` has each tournament's own result."""

    def __init__(self, manifest: Manifest, by_players: Mapping[int, TournamentResult]) -> None:
        super().__init__(manifest)
        self.by_players = dict(by_players)
        self._tables = {players: result.to_dict() for players, result in by_players.items()}

    @property
    def bots(self) -> "DataFrame":
        return frame(self._main_entries(), ["players", "name"])

    @property
    def seats(self) -> "DataFrame":
        return frame(
            ({"players": n} | row for n, table in self._tables.items() for row in table["seats"]), ["players", "seat"]
        )

    def _main_entries(self) -> list[dict[str, Any]]:
        rows = ({"players": players} | row for players, table in self._tables.items() for row in table["bots"])
        return [{key: value for key, value in row.items() if key != "points"} for row in rows]

    def _facts(self) -> dict[str, Any]:
        return self._tables[self._manifest.players] | {"by_players": list(self._tables.values())}

    def document(self) -> Document:
        run, counts = self._manifest, list(self._tables)
        games = listed([f"{count:,}" for count in dict.fromkeys(table["games"] for table in self._tables.values())])
        sample = f"{games} games at each of {listed(list(map(str, counts)))} players"
        verdict = [f"At {n} players: {' '.join(result.document().verdict)}" for n, result in self.by_players.items()]
        document, columns = new_document(run, "tournament", sample, verdict), [f"{n} players" for n in counts]
        leads = {}
        for side, names in ("bots", numbered(run.names)), ("seats", list(map(seat_name, range(counts[-1])))):
            rates = [[estimate_in(row, "win_rate") for row in table[side]] for table in self._tables.values()]
            rows = [
                [name, *(percent(each[row]) if row < len(each) else "" for each in rates)]
                for row, name in enumerate(names)
            ]
            document.tables.append(Table(f"Wins by {side[:-1]}", [side[:-1], *columns], rows))
            if side == "bots":
                leads = {
                    name: [each[row].less(1 / n) for n, each in zip(counts, rates, strict=True) if each[row].games]
                    for row, name in enumerate(names)
                }
        if all(len(each) == len(counts) for each in leads.values()):
            axes = "players", "percentage points above a fair share"
            arguments = "Who wins", footnote_for(run, sample), axes, counts, {"": leads}, 100, 0
            document.plots = [Plot("win_rates", "Each bot's win rate, less a fair share.", "bands", arguments)]
        return document
