"""Python's handle on the play loop: a set of tables, and the bots that sit at them."""

import copy
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.cpu import WIDTH
from bigday_sim.core.game import Setup
from bigday_sim.core.layout import Memory, address, allocate, duplicate, raw_bytes, struct_named
from bigday_sim.core.mind import Mind
from bigday_sim.core.native import KernelError, native
from bigday_sim.core.positions import Positions
from bigday_sim.core.turn import Turn
from bigday_sim.core.view import View
from bigday_sim.engine import loop
from bigday_sim.engine.adapters import Question, Watch, ask
from bigday_sim.engine.faults import BotFault
from bigday_sim.engine.seated import SeatedBot, StopFlag

TABLES_FOR_PYTHON = 8192 // WIDTH
"""Enough that a NumPy bot gets thousands of positions in a call."""


@cache
def table_struct(state: type[Turn]) -> type:
    return struct_named("Table", {"state": state}, base=loop.Table)


def plain_jobs(games: int, first: int = 0) -> Memory:
    """Consecutive deals, one game each, with the first bot in every seat."""
    jobs = allocate(loop.Job, -(-games // WIDTH))
    jobs["column"] = WIDTH * np.arange(len(jobs))
    jobs["first_deal"], jobs["deal_step"] = first + jobs["column"], 1
    jobs["count"] = np.minimum(games - jobs["column"], WIDTH)
    return jobs


def plain_results(setup: Setup, games: int) -> tuple[Memory, Memory]:
    """Memory for results, and a view of it as (field, seat, game)."""
    rows = loop.GAME_ROWS + (loop.FIRST_PART + len(setup.game.score_parts)) * setup.players
    results = np.zeros((rows, games + WIDTH), np.int16)  # a block's last lanes may overhang
    return results, results[loop.GAME_ROWS :, :games].reshape(-1, setup.players, games)


class Pool:
    """A bot given as None is played by the caller, who answers the tables that wait for it."""

    def __init__(self, setup: Setup, bots: Sequence[Bot | None], seed: int, watch: Watch | None = None) -> None:
        self.setup, self.bots, self.watch = setup, bots, watch or Watch()
        self._seated = [bot and SeatedBot(bot, setup, self.stop) for bot in bots]
        self._minds = allocate(Mind, len(bots))
        for index, seated in enumerate(self._seated):
            if seated:
                raw_bytes(self._minds)[index] = raw_bytes(seated.mind)
        self._in_python = {i: bot for i, bot in enumerate(bots) if bot and bot.style is not Style.COMPILED}
        self.room = allocate(loop.Room)
        self.room["code"], self.room["seed"] = setup.code, seed
        self.room["minds"], self.room["stop"] = address(self._minds), self.stop.address
        self.room["parts"] = len(setup.game.score_parts)

    @property
    def stop(self) -> StopFlag:
        return self.watch.stop

    def compile(self, standings: bool = False) -> None:
        """The game and the bots are compiled by now. This does the rest, which is otherwise left until needed."""
        native(loop.record_standings if standings else loop.play_tables)

    def load(self, jobs: Memory, games_per_deal: int, results: Memory | None = None) -> None:
        """With `results`, a few tables work through the jobs. Without, each job keeps its own table."""
        count = len(jobs) if results is None else min(len(jobs), TABLES_FOR_PYTHON if self._in_python else 1)
        self._jobs = jobs
        self._use_tables(allocate(table_struct(self.setup.game.mechanics.state), count))
        self._write_to(results)
        self.room["jobs"], self.room["job_count"], self.room["next_job"] = address(jobs), len(jobs), 0
        self.room["games_per_deal"], self.room["decisions"] = games_per_deal, 0

    def pause_before(self, phases: Iterable[int]) -> None:
        """Make `play` stop each table before chance steps of these phases. The next call goes on."""
        self.room["pause_phases"] = sum(1 << phase for phase in set(phases))

    def play(self) -> None:
        """Play until every table is finished, paused, or waiting for the caller."""
        status = self.tables["status"]
        status[status == loop.PAUSED] = loop.RESUMED
        self._run_kernel()
        while self._answer_in_python():
            self._run_kernel()

    def fork(self) -> "Pool":
        """A copy whose games go on with the same dice and cards."""
        fork = copy.copy(self)
        fork.room = duplicate(self.room)
        fork._use_tables(duplicate(self.tables))
        return fork

    def record_standings(self, results: Memory) -> None:
        """Judge every table as it stands."""
        self._write_to(results)
        native(loop.record_standings)(self.room)
        self._write_to(None)

    @property
    def decisions(self) -> int:
        return int(self.room["decisions"][0])

    def states(self, tables: Memory | slice) -> Memory:
        """A copy of these tables' games, with none of their luck."""
        states = self.tables["state"]
        if isinstance(tables, slice):
            return duplicate(states[tables])
        return raw_bytes(states)[tables].view(states.dtype)[:, 0]

    def view(self, table: int, lane: int) -> View:
        return self.setup.game.view(self.setup, self.states(slice(table, table + 1)), lane)

    def game_ids(self, tables: Memory, lanes: Memory) -> Memory:
        jobs = self.tables["job"]
        deals = jobs["first_deal"][tables] + jobs["deal_step"][tables] * lanes
        return deals * self.room["games_per_deal"][0] + jobs["rotation"][tables]

    def _use_tables(self, tables: Memory) -> None:
        self.tables = tables
        self.room["tables"], self.room["table_count"] = address(tables), len(tables)
        self.room["table_size"] = tables.itemsize

    def _write_to(self, results: Memory | None) -> None:
        self._results = results
        self.room["results"] = 0 if results is None else address(results)
        self.room["columns"] = 0 if results is None else results.shape[1]

    def _run_kernel(self) -> None:
        try:
            native(loop.play_tables)(self.room)
        except KernelError as error:
            raise self._fault_in_kernel(error) from None
        self.stop.check()
        if self.tables["status"][self.room["current"][0]] == loop.ILLEGAL:
            raise self._fault_in_kernel(None)

    def _fault_in_kernel(self, error: KernelError | None) -> Exception:
        table = int(self.room["current"][0])
        state, moves = self.tables["state"][table], self.tables["event"]["values"][table, 0]
        bot = self.bots[self.tables["job"]["seating"][table, state["seat"]]] if state["seat"] >= 0 else None
        for lane in np.flatnonzero(state["moving"]).tolist():
            view = self.view(table, lane)
            if bot and (error or moves[lane] not in [move.id for move in view.moves]):
                what = "raised, or used an index outside an array," if error else f"chose illegal move {moves[lane]}"
                return BotFault.at(bot, int(self.game_ids(np.array(table), np.array(lane))), view, what)
        return KernelError(
            f"The compiled rules of {self.setup.game.name} failed at {self.setup.players} players. Look for an index "
            "outside an array, a seat outside the table, a score that is not a whole number within ±16,000, a "
            "position with no legal move, or a `raise`."
        )

    def _answer_in_python(self) -> bool:
        """Ask the plain-Python and NumPy bots for their moves. False if no table waited for one."""
        if not self._in_python:
            return False
        waiting = np.flatnonzero(self.tables["status"] == loop.WAITING)
        movers = self.tables["job"]["seating"][waiting, self.tables["state"]["seat"][waiting]]
        asked = [index for index in self._in_python if index in movers]
        for index in asked:
            self._answer(self._in_python[index], waiting[movers == index])
        return bool(asked)

    def _answer(self, bot: Bot, tables: Memory) -> None:
        states = self.states(tables)
        blocks, lanes = np.nonzero(states["moving"])
        rows, seats = tables[blocks], states["seat"][blocks]
        streams = self.tables["minds"]["stream"]
        keys = streams[rows, seats, :, lanes]
        streams[rows, seats, 0, lanes] += np.uint32(1)  # the next move gets a new key
        question = Question(bot, Positions(self.setup, states, blocks, lanes), keys, self.game_ids(rows, lanes))
        self.tables["event"]["values"][rows, 0, lanes] = ask(question, self.watch)
        self.tables["status"][tables] = loop.ANSWERED
