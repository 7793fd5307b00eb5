"""Python's handle on the play loop: a set of blocks, and the bots that sit at them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, address, allocate, duplicate, raw_bytes
from bigday_sim.compiler.native import KernelError, compile_ahead, native
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.copies import require_layout
from bigday_sim.core.game import Setup
from bigday_sim.core.positions import Positions
from bigday_sim.core.view import View, rules_fault
from bigday_sim.engine import loop
from bigday_sim.engine.blocks import ANSWERED, ILLEGAL, PAUSED, RESUMED, WAITING, Job, block_struct
from bigday_sim.engine.bot_instance import BotInstance, StopFlag
from bigday_sim.engine.faults import BotFault, first_failure
from bigday_sim.engine.python_bots import Question, Watch, ask
from bigday_sim.engine.spares import SpareBlocks

BLOCKS_FOR_PYTHON = 8192 // WIDTH
"""Enough that a NumPy bot gets thousands of positions in a call."""
TRIED_FOR_A_CAUSE = 2048
MIND_ADDRESSES = ("choose", "parameters", "memory", "forbidden", "stop", "ticket")
PROGRESS = ("seed", "games_per_deal", "next_job", "pause_phases", "single_step", "decisions")
"""The fields of the loop's context that a copy needs. The rest are addresses, or follow from its arrays."""


def plain_jobs(games: int, first: int = 0) -> Memory:
    """Consecutive deals, one game each, with the first bot in every seat."""
    jobs = allocate(Job, -(-games // WIDTH))
    jobs["column"] = WIDTH * np.arange(len(jobs))
    jobs["first_deal"], jobs["deal_step"] = first + jobs["column"], 1
    jobs["count"] = np.minimum(games - jobs["column"], WIDTH)
    return jobs


def plain_results(setup: Setup, games: int) -> tuple[Memory, Memory]:
    """Memory for results, and a view of it as (field, seat, game)."""
    rows = loop.GAME_ROWS + (loop.FIRST_PART + len(setup.game.scoring.parts)) * setup.players
    results = np.zeros((rows, games + WIDTH), np.int16)  # a block's last lanes may overhang
    return results, results[loop.GAME_ROWS :, :games].reshape(-1, setup.players, games)


class BlockRunner:
    """A bot given as None is played by the caller, who answers the blocks that wait for it."""

    def __init__(self, setup: Setup, bots: Sequence[Bot | None], seed: int, watch: Watch | None = None) -> None:
        self.setup, self.bots, self.watch = setup, bots, watch or Watch()
        mechanics = setup.game.mechanics
        compile_ahead(mechanics.apply, loop.play_blocks, mechanics.start, mechanics.draw, mechanics.judge)
        self._instances = [bot and BotInstance(bot, setup, self.stop) for bot in bots]
        self._minds = allocate(BotContext, len(bots))
        for index, instance in enumerate(self._instances):
            if instance:
                raw_bytes(self._minds)[index] = raw_bytes(instance.mind)
        self._in_python = {i: bot for i, bot in enumerate(bots) if bot and bot.style is not Style.COMPILED}
        self.compile()
        self.context = allocate(loop.LoopContext)
        self.context["code"], self.context["seed"] = setup.code, seed
        self.context["minds"], self.context["stop"] = address(self._minds), self.stop.address
        self.context["parts"] = len(setup.game.scoring.parts)

    def __getstate__(self) -> tuple[Any, ...]:
        """For games that stay on their blocks. It holds no address, so a copy or a pickle goes on by itself."""
        blocks = duplicate(self.blocks)
        for name in MIND_ADDRESSES:
            blocks["minds"][name] = 0
        return self.setup, self.bots, self._jobs, blocks, {name: self.context[name][0] for name in PROGRESS}

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        setup, bots, jobs, blocks, progress = state
        require_layout(blocks, block_struct(setup.game.mechanics.state))
        BlockRunner.__init__(self, setup, bots, 0)
        self.load(duplicate(jobs), 1)
        raw_bytes(self.blocks)[:] = raw_bytes(blocks)
        for name in MIND_ADDRESSES:
            self.blocks["minds"][name] = self._minds[name][self.blocks["job"]["seating"]]
        for name, value in progress.items():
            self.context[name] = value

    @property
    def jobs(self) -> Memory:
        return self._jobs

    @property
    def stop(self) -> StopFlag:
        return self.watch.stop

    def compile(self, standings: bool = False) -> None:
        """The game and the bots are compiled by now. This does the rest, which is otherwise left until needed."""
        native(loop.record_standings if standings else loop.play_blocks)

    def load(self, jobs: Memory, games_per_deal: int, results: Memory | None = None) -> None:
        """With `results`, a few blocks work through the jobs. Without, each job keeps its own block."""
        count = len(jobs) if results is None else min(len(jobs), BLOCKS_FOR_PYTHON if self._in_python else 1)
        self._jobs = jobs
        self.use_blocks(allocate(block_struct(self.setup.game.mechanics.state), count))
        self._write_to(results)
        self.context["jobs"], self.context["job_count"], self.context["next_job"] = address(jobs), len(jobs), 0
        self.context["games_per_deal"], self.context["decisions"] = games_per_deal, 0
        self._allow_merging(count == 1 < len(jobs))

    def _allow_merging(self, allowed: bool) -> None:
        """For one block that works through many jobs, with nobody to look at its games on the way."""
        phase = self.setup.game.chance.round_phase
        self.context["merge_phases"], self.context["spares"] = 0, 0
        if allowed and phase is not None:
            self._spares = SpareBlocks(self.setup)
            self.context["merge_phases"], self.context["spares"] = 1 << phase, address(self._spares.memory)

    def start_from(self, view: View, first_move: int | None = None) -> None:
        """Make every game go on from this position, with any secrets made up anew. The caller must keep the view."""
        self.context["origin"], self.context["origin_lane"] = address(view.block_state), view.block_lane
        self.context["first_move"] = 0 if first_move is None else first_move + 1

    def play(self) -> None:
        """Play until every block is finished, paused, or waiting for the caller."""
        status = self.blocks["status"]
        status[status == PAUSED] = RESUMED
        self._run_kernel()
        while self._answer_in_python():
            self._run_kernel()

    def fork(self) -> "BlockRunner":
        """A quick copy, with the same bots' memory, whose games go on with the same dice and cards."""
        fork = object.__new__(BlockRunner)
        vars(fork).update(vars(self))
        fork.context = duplicate(self.context)
        fork.use_blocks(duplicate(self.blocks))
        return fork

    def record_standings(self, results: Memory) -> None:
        """Judge every block as it stands."""
        self._write_to(results)
        try:
            native(loop.record_standings)(self.context)
        except KernelError:
            causes = map(self.setup.explain_failure, self.blocks["state"][:, np.newaxis])
            raise rules_fault(self.setup, next(filter(None, causes), None)) from None
        self._write_to(None)

    @property
    def decisions(self) -> int:
        return int(self.context["decisions"][0])

    def states(self, blocks: Memory | slice) -> Memory:
        """A copy of these blocks' games, with none of their luck."""
        states = self.blocks["state"]
        if isinstance(blocks, slice):
            return duplicate(states[blocks])
        return raw_bytes(states)[blocks].view(states.dtype)[:, 0]

    def view(self, block: int, lane: int) -> View:
        return self.setup.game.view(self.setup, self.states(slice(block, block + 1)), lane)

    def game_ids(self, blocks: Memory, lanes: Memory) -> Memory:
        jobs = self.blocks["job"]
        deals = jobs["first_deal"][blocks] + jobs["deal_step"][blocks] * lanes
        return deals * self.context["games_per_deal"][0] + jobs["rotation"][blocks]

    def use_blocks(self, blocks: Memory) -> None:
        self.blocks = blocks
        self.context["blocks"], self.context["block_count"] = address(blocks), len(blocks)
        self.context["block_size"] = blocks.itemsize

    def _write_to(self, results: Memory | None) -> None:
        self._results = results
        self.context["results"] = 0 if results is None else address(results)
        self.context["columns"] = 0 if results is None else results.shape[1]

    def _run_kernel(self) -> None:
        try:
            native(loop.play_blocks)(self.context)
        except KernelError as error:
            raise self._fault_in_kernel(error) from None
        self.stop.check()
        if self.blocks["status"][self.context["current"][0]] == ILLEGAL:
            raise self._fault_in_kernel(None)

    def _fault_in_kernel(self, error: KernelError | None) -> Exception:
        block = int(self.context["current"][0])
        if self.blocks["is_merged"][block]:  # its games no longer know their numbers, so they are played again
            self.load(self._jobs, int(self.context["games_per_deal"][0]), self._results)
            self._allow_merging(False)
            self._run_kernel()
        state, moves = self.blocks["state"][block], self.blocks["event"]["values"][block, 0]
        if (failed := self.setup.game.mechanics.failed_lane(state)) is not None:
            cause = self.setup.explain_failure(self.blocks["state"][block : block + 1])
            return rules_fault(self.setup, cause, int(self.game_ids(np.array(block), np.array(failed))))
        bot = self.bots[self.blocks["job"]["seating"][block, state["seat"]]] if state["seat"] >= 0 else None
        bot = None if error and not self.context["in_bot"][0] else bot
        is_rules_fault = not bot or (bot.consults and error) or (not error and not self._all_can_move(block))
        if is_rules_fault and ((cause := self._find_cause(block)) or not bot):
            return rules_fault(self.setup, cause)
        if bot and error and (fault := self._explained_fault(bot, block)):
            return fault
        for lane in np.flatnonzero(state["moving"]).tolist():
            view = self.view(block, lane)
            if bot and (error or moves[lane] not in [move.id for move in view.moves]):
                what = "raised, or used an index outside an array," if error else f"chose illegal move {moves[lane]}"
                return BotFault.at(bot, int(self.game_ids(np.array(block), np.array(lane))), view, what)
        return rules_fault(self.setup, None)

    def _explained_fault(self, bot: Bot, block: int) -> BotFault | None:
        """Compiled code cannot say where it failed, so the bot is asked again as plain Python."""
        setup, seen = self.setup, self.states(slice(block, block + 1))
        setup.hide(seen, seen["seat"])

        def choose(game: Any, rules: Any) -> Any:
            return bot.function(game, rules, None, **bot.values)

        for lane in np.flatnonzero(seen["moving"][0]).tolist() if bot.game else ():
            if cause := setup.game.mechanics.explain_bot(choose, setup.packed, seen, lane):
                game = int(self.game_ids(np.array(block), np.array(lane)))
                return BotFault.at(bot, game, self.view(block, lane), "failed", cause)
        return None

    def _all_can_move(self, block: int) -> bool:
        state = self.blocks["state"][block]
        return bool(state["legal"][: state["words"]].any(axis=0)[state["moving"] != 0].all())

    def _find_cause(self, block: int) -> str | None:
        """Compiled code cannot say where it failed, so the games are played again up to that step. If that does not
        fail, random games are tried."""
        seed, job = int(self.context["seed"][0]), duplicate(self.blocks["job"][block : block + 1])
        steady = [None if bot and not bot.is_fast else bot for bot in self.bots]
        for bots, jobs in (steady, job), ([None], plain_jobs(TRIED_FOR_A_CAUSE)):
            runner = BlockRunner(self.setup, bots, seed, self.watch)
            runner.load(jobs, int(self.context["games_per_deal"][0]))
            if cause := first_failure(self.setup, runner.context, runner.blocks):
                return cause
        return None

    def _answer_in_python(self) -> bool:
        """Ask the plain-Python and NumPy bots for their moves. False if no block waited for one."""
        if not self._in_python:
            return False
        waiting = np.flatnonzero(self.blocks["status"] == WAITING)
        movers = self.blocks["job"]["seating"][waiting, self.blocks["state"]["seat"][waiting]]
        asked = [index for index in self._in_python if index in movers]
        for index in asked:
            self._answer(self._in_python[index], waiting[movers == index])
        return bool(asked)

    def _answer(self, bot: Bot, blocks: Memory) -> None:
        states = self.states(blocks)
        among, lanes = np.nonzero(self.setup.hide(states, states["seat"])["moving"])
        rows, seats = blocks[among], states["seat"][among]
        streams = self.blocks["minds"]["stream"]
        keys = streams[rows, seats, :, lanes]
        streams[rows, seats, 0, lanes] += np.uint32(1)  # the next move gets a new key
        question = Question(bot, Positions(self.setup, states, among, lanes), keys, self.game_ids(rows, lanes))
        self.blocks["event"]["values"][rows, 0, lanes] = ask(question, self.watch)
        self.blocks["status"][blocks] = ANSWERED
