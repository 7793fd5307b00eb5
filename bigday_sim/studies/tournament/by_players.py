"""A tournament at each of several numbers of players."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from bigday_sim.present import plots
from bigday_sim.present.document import Document, Plot, Table, listed, numbered, percent, seat_name
from bigday_sim.stats.intervals import Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.result import Result, footnote_for, frame, new_document

if TYPE_CHECKING:
    from pandas import DataFrame


class Tournaments(Result):
    """`by_players` has each tournament's own result."""

    def __init__(self, manifest: Manifest, by_players: Mapping[int, Any]) -> None:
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
        bots = [result.standings.win_rates for result in self.by_players.values()]
        seats = [result.standings.seat_rates for result in self.by_players.values()]
        names = numbered(run.names)
        document.tables = [
            Table("Wins by bot", ["bot", *columns], _rows(names, bots)),
            Table("Wins by seat", ["seat", *columns], _rows(list(map(seat_name, range(counts[-1]))), seats)),
        ]
        if all(rate.games for rates in bots for rate in rates):
            leads = {
                name: [rates[bot].less(1 / count) for count, rates in zip(counts, bots, strict=True)]
                for bot, name in enumerate(names)
            }
            axes = "players", "percentage points above a fair share"
            draw = partial(plots.bands, "Who wins", footnote_for(run, sample), axes, counts, {"": leads}, 100, level=0)
            document.plots = [Plot("win_rates", "Each bot's win rate, less a fair share.", draw)]
        return document


def _rows(names: list[str], columns: list[list[Estimate]]) -> list[list[str]]:
    return [
        [name, *(percent(rates[row]) if row < len(rates) else "" for rates in columns)]
        for row, name in enumerate(names)
    ]
