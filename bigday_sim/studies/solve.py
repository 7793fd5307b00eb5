"""The exact answer, for a game that has one."""

from typing import TYPE_CHECKING, Any, Unpack

from bigday_sim.base.errors import InputError
from bigday_sim.core.probes import Solution
from bigday_sim.loading import registry
from bigday_sim.present.document import Document, Table, seat_name
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.result import Result, frame, new_document
from bigday_sim.studies.common.study import Options, Study

if TYPE_CHECKING:
    from pandas import DataFrame


def solve(players: int = 2, **options: Unpack[Options]) -> "Solved":
    """Solve one round exactly, with every player playing to win it."""
    study = Study("solve", options)
    if not study.game.probes.solve:
        solvable = [name for name in registry.game_names() if registry.installed_game(name).probes.solve]
        raise InputError(f"{study.game.title} has no exact solution; try --game {' or '.join(solvable)}.")
    solution = study.game.probes.solve(study.rules.for_players(players))
    return Solved(study.manifest(study.line_up([study.game.bots.strong]), players, 1, ["--players", players]), solution)


class Solved(Result):
    """`figures` holds the game's own exact numbers."""

    def __init__(self, manifest: Manifest, solution: Solution) -> None:
        super().__init__(manifest)
        self._solution, self.figures = solution, solution.figures

    @property
    def seats(self) -> "DataFrame":
        return frame(self._facts()["seats"], "seat")

    @property
    def policy(self) -> "DataFrame":
        """The best move in every situation."""
        return frame(self._main_entries())

    def to_dict(self) -> dict[str, Any]:
        return {"game": self._manifest.game.name, "players": self._manifest.players, **self._facts()}

    def _main_entries(self) -> list[dict[str, Any]]:
        return self._solution.policy

    def _facts(self) -> dict[str, Any]:
        seats = [{"seat": seat, "win_rate": rate} for seat, rate in enumerate(self._solution.seats)]
        return {**self.figures, "seats": seats, "policy": self._solution.policy}

    def document(self) -> Document:
        solution = self._solution
        document = new_document(
            self._manifest,
            "exact solution",
            "",
            [f"{solution.meanings[k]} is {v:.8f}." for k, v in self.figures.items()],
        )
        document.subtitle = f"{self._manifest.players} players. Every figure is exact, not sampled."
        seats = [[seat_name(seat), f"{rate:.6%}"] for seat, rate in enumerate(solution.seats)]
        document.tables = [
            Table("Seats", ["seat", "chance of winning"], seats),
            Table(solution.title, solution.columns, solution.rows, solution.note),
        ]
        return document
