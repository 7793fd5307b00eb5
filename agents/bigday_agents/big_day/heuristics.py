"""Four plans for The Big Day. They appraise moves in the same way, and differ in what they like.

Tastes are percentages of what the sheet says that a use is worth. `finish` is the liking for completing
what is begun, `card` for the cards' stakes, and a die showing `poor` or less is rerolled.
"""

from collections.abc import Callable
from typing import Annotated

from bigday_agents.big_day.appraisal import best_move
from bigday_agents.big_day.planning import prepare_heuristic
from bigday_sim.compiler.layout import Ints
from bigday_sim.core.bot import Bot, Style, name_of
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.game import Kernel
from bigday_sim.core.parameters import Range
from bigday_sim.games.big_day.state import BigDay, PackedRules

Taste = Annotated[int, Range(0, 400)]
Pips = Annotated[int, Range(0, 5)]


def heuristic(area: str = "") -> Callable[[Kernel], Bot]:
    return lambda function: Bot(function, Style.COMPILED, name_of(function), "big-day", prepare_heuristic, area=area)


@heuristic("money")
def greedy_money(
    game: BigDay,
    rules: PackedRules,
    mind: BotContext,
    money: Taste = 250,
    chapel: Taste = 100,
    services: Taste = 40,
    party: Taste = 100,
    finish: Taste = 130,
    card: Taste = 100,
    poor: Pips = 3,
) -> Ints:
    """Takes the green dice and keeps the money, for its rows, its hearts and its rerolls."""
    return best_move(game, rules, mind, poor)


@heuristic("chapel")
def chapel_rusher(
    game: BigDay,
    rules: PackedRules,
    mind: BotContext,
    money: Taste = 90,
    chapel: Taste = 200,
    services: Taste = 40,
    party: Taste = 140,
    finish: Taste = 150,
    card: Taste = 130,
    poor: Pips = 3,
) -> Ints:
    """Fills the chapel row by row, keeping its two sides level."""
    return best_move(game, rules, mind, poor)


@heuristic("services")
def service_hoarder(
    game: BigDay,
    rules: PackedRules,
    mind: BotContext,
    money: Taste = 155,
    chapel: Taste = 40,
    services: Taste = 200,
    party: Taste = 40,
    finish: Taste = 70,
    card: Taste = 100,
    poor: Pips = 3,
) -> Ints:
    """Earns money in order to spend it on services, and completes one before it starts the next."""
    return best_move(game, rules, mind, poor)


@heuristic()
def balanced(
    game: BigDay,
    rules: PackedRules,
    mind: BotContext,
    money: Taste = 100,
    chapel: Taste = 100,
    services: Taste = 100,
    party: Taste = 100,
    finish: Taste = 100,
    card: Taste = 100,
    poor: Pips = 3,
) -> Ints:
    """Has no favourite area: takes whatever the sheet says is worth most."""
    return best_move(game, rules, mind, poor)
