"""A bot made ready for one setup, and the flag that stops it."""

from typing import Any

import numpy as np

from bigday_sim.compiler.layout import Address, Memory, address, allocate
from bigday_sim.compiler.native import native
from bigday_sim.core.bot import Bot, Style, entry_point, parameter_struct
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.game import Setup
from bigday_sim.core.turn import MOVES_PER_WORD
from bigday_sim.engine.loop import Forbidden


class Stopped(Exception):
    """Play was abandoned because its stop flag was set."""


class StopFlag:
    """A byte that compiled loops poll, so that another thread can end them."""

    def __init__(self) -> None:
        self._byte = np.zeros(1, np.uint8)
        self.address = address(self._byte)

    def __reduce__(self) -> tuple[Any, ...]:
        return StopFlag, ()  # a copy has a byte of its own

    def set(self) -> None:
        self._byte[0] = 1

    def check(self) -> None:
        if self._byte[0]:
            raise Stopped


class BotInstance:
    """Owns the memory that a bot's `mind` points to. It serves one thread."""

    def __init__(self, bot: Bot, setup: Setup, stop: StopFlag) -> None:
        if bot.restriction and bot.restriction.as_if:
            setup = Setup(setup.game, bot.restriction.as_if, setup.players)
        self.bot, self.setup, self.stop = bot, setup, stop
        self._kept: list[Any] = []
        self.mind = allocate(BotContext)
        self.mind["stop"] = stop.address
        if bot.restriction and bot.restriction.forbidden:
            self.mind["forbidden"] = self.keep(self._forbidden(bot.restriction.forbidden))
        if bot.style is Style.COMPILED:
            if bot.prepare:
                self.mind["memory"] = self.keep(bot.prepare(self))
            self.mind["parameters"] = self.keep(self._parameters())
            self.mind["choose"] = native(entry_point(bot.function, setup.game.mechanics if bot.game else None)).address

    def keep(self, memory: Memory) -> Address:
        """The address of memory that will live as long as this bot sits."""
        self._kept.append(memory)
        return address(memory)

    def hold(self, owner: object) -> None:
        """Keep something that owns memory alive for as long as this bot sits."""
        self._kept.append(owner)

    def helper(self, bot: Bot) -> Address:
        """The address of the mind of another compiled bot, for this one to consult."""
        self._kept.append(BotInstance(bot, self.setup, self.stop))
        return address(self._kept[-1].mind)

    def _parameters(self) -> Memory:
        parameters = allocate(parameter_struct(self.bot.function))
        for name, value in self.bot.values.items():
            parameters[name] = 0 if isinstance(value, str) else value
        return parameters

    def _forbidden(self, moves: frozenset[int]) -> Memory:
        forbidden = allocate(Forbidden)
        forbidden["main_words"] = self.setup.game.mechanics.words
        for move in moves:
            forbidden["words"].view(np.uint16)[0, move // MOVES_PER_WORD] |= 1 << move % MOVES_PER_WORD
        return forbidden
