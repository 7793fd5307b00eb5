"""The strongest quick bot."""

from typing import Any

from bigday_agents.big_day.expert.lookahead import best_move
from bigday_agents.big_day.expert.weights import other_rules, prepare_brain
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.layout import Ints
from bigday_sim.core.mind import Mind
from bigday_sim.games.big_day.state import BigDay, Rules


def choose(game: BigDay, rules: Rules, mind: Mind, weights: str = "") -> Ints:
    """Tries every move, and every face of a reroll, and takes the position that its network values most.

    The network is learned by self-play. `weights` is a file from `bigday-sim train`, for other rules.
    """
    return best_move(game, rules, mind)


def learn(*arguments: Any) -> bytes:
    from bigday_agents.big_day.expert.training import learn_weights

    return learn_weights(*arguments)


expert = Bot(choose, Style.COMPILED, "expert", "big-day", prepare_brain, caveat=other_rules, learn=learn)
