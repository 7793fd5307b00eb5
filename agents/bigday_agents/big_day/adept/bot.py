"""The strong bot that is also fast."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

from bigday_agents.big_day.adept import prices
from bigday_agents.big_day.adept.choice import best_move
from bigday_agents.big_day.adept.position import describe
from bigday_agents.big_day.adept.preparation import new_workspace, topics_in
from bigday_agents.big_day.adept.workspace import Workspace
from bigday_agents.learning.features import Features
from bigday_agents.learning.learning_bot import LearningBot
from bigday_sim.compiler.layout import Ints
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.parameters import Range
from bigday_sim.games.big_day.state import BigDay, PackedRules

LEARNING_GAMES = 12_000


def choose(
    game: BigDay,
    rules: PackedRules,
    mind: BotContext,
    style: str = "",
    noise: Annotated[int, Range(0, 100, tuned=False)] = 0,
    learn: Annotated[int, Range(0, 100_000_000, tuned=False)] = LEARNING_GAMES,
    weights: str = "",
) -> Ints:
    """Plays like a strong player, and quickly. It first learns any rules that it has not met, by self-play.

    A `style` of money, chapel, services or party commits it to that area. `noise` makes seeded mistakes. `learn` is
    how many games it plays to learn, and 0 skips that. `weights` is a file from `bigday-sim train --bot adept`.
    """
    return best_move(game, rules, mind)


FOR_FEW_GAMES = {"win_weight": 0.2, "trace_decay": 0.93, "entropy": 0.06, "games_at_a_table": 32}
"""The margin has less luck in it than the win, and a critic that is new to the rules deserves less trust."""
FEATURES = Features(
    "big-day",
    Workspace,
    new_workspace,
    describe,
    choose,
    prices.SIZES,
    prices.FIRST_GUESSES,
    for_few_games=FOR_FEW_GAMES,
    topics_in=topics_in,
)
SHIPPED = Path(str(files(__package__).joinpath("default-weights.json")))
adept = LearningBot(FEATURES, SHIPPED, ("money", "chapel", "services")).as_bot(choose, "adept", "big-day")
