"""The baseline for any game."""

from bigday_sim.compiler.layout import Ints, Struct
from bigday_sim.core.bot import compiled_bot
from bigday_sim.core.bot_context import BotContext, random_below
from bigday_sim.core.turn import Turn, count_legal, nth_legal


@compiled_bot(game=None)
def random(game: Turn, rules: Struct, mind: BotContext) -> Ints:
    """Picks any legal move, each as likely as the next."""
    return nth_legal(game, random_below(mind, count_legal(game)))
