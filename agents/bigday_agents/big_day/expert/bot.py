"""The strongest quick bot."""

from bigday_agents.big_day.expert.lookahead import best_move
from bigday_agents.big_day.expert.training import learn_weights
from bigday_agents.big_day.expert.weights import other_rules, prepare_workspace
from bigday_sim.compiler.layout import Ints
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.learning import Trainer
from bigday_sim.games.big_day.state import BigDay, PackedRules


def choose(game: BigDay, rules: PackedRules, mind: BotContext, weights: str = "") -> Ints:
    """Tries every move, and every face of a reroll, and takes the position that its network values most.

    The network is learned by self-play. `weights` is a file from `bigday-sim train`, for other rules.
    """
    return best_move(game, rules, mind)


expert = Bot(
    choose,
    Style.COMPILED,
    "expert",
    "big-day",
    prepare_workspace,
    caveat=other_rules,
    trainer=Trainer(learn_weights, 200_000),
)
