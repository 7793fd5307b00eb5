"""Games that a study can stop, look at, copy and change."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from bigday_sim.compiler.layout import Memory, address
from bigday_sim.engine.block_runner import BlockRunner
from bigday_sim.engine.blocks import FINISHED


class Stepper:
    """Each job of the runner keeps a block of its own. Arrays start with an axis for blocks, and end with lanes."""

    def __init__(self, runner: BlockRunner) -> None:
        """The games are set up, and wait before their first event."""
        self._runner, self.setup = runner, runner.setup
        runner.context["pause_at_start"] = True
        runner.play()

    @property
    def states(self) -> Memory:
        """The games themselves, and not a copy. After changing who may move, call `reschedule`."""
        return self._runner.blocks["state"]

    @property
    def luck(self) -> Memory:
        """(block, 2, lane): the key from which each game's dice and cards come."""
        return self._runner.blocks["luck"]["key"]

    @property
    def last_moves(self) -> Memory:
        """(block, lane). It means nothing for a block whose last step was chance."""
        return self._runner.blocks["event"]["values"][:, 0]

    @property
    def moving(self) -> Memory:
        """(block, lane): the games that take the next step."""
        is_unfinished = self._runner.blocks["status"] != FINISHED
        return (self.states["moving"] != 0) & is_unfinished[:, np.newaxis]

    @property
    def is_over(self) -> bool:
        return bool((self._runner.blocks["status"] == FINISHED).all())

    def copy_of_states(self, blocks: Memory) -> Memory:
        return self._runner.states(blocks)

    def step(self) -> None:
        """Every block makes one move, or takes one chance event."""
        self._play(single_step=True)

    def play_until(self, phases: Iterable[int]) -> None:
        """Play on, and pause each block before its next chance event of these phases."""
        self._play(pause_phases=sum(1 << phase for phase in set(phases)))

    def finish(self) -> None:
        self._play()

    def fork(self) -> Self:
        """A copy whose games go on with the same dice, the same cards and the same bots."""
        fork = object.__new__(type(self))
        vars(fork).update(vars(self), _runner=self._runner.fork())
        return fork

    def keep_only(self, games: Memory) -> None:
        """Stop every game but these, given as (block, lane)."""
        for mask in self.states["live"], self.states["moving"]:
            mask[~games] = 0

    def change_luck(self, keys: Memory, streams: Memory) -> None:
        """Give the games other dice and cards, and the bots other random numbers, as (block, seat, 2, lane)."""
        self.luck[:] = keys
        self._runner.blocks["minds"]["stream"][:, : self.setup.players] = streams

    def reschedule(self, blocks: Iterable[int]) -> None:
        """For a game that can be dealt again: work out who moves and what is legal, after its state was changed."""
        redeal, luck = self.setup.kernel("redeal"), self._runner.blocks["luck"]
        for block in blocks:
            redeal(address(self.states[block:]), self.setup.packed, address(luck[block:]))

    def record_standings(self, results: Memory) -> None:
        self._runner.record_standings(results)

    def _play(self, single_step: bool = False, pause_phases: int = 0) -> None:
        self._runner.context["single_step"], self._runner.context["pause_phases"] = single_step, pause_phases
        self._runner.play()
