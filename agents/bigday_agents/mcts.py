"""The search, as a bot for any game."""

from typing import Annotated

from bigday_agents.search.playouts import seat_policy
from bigday_agents.search.root import best_move
from bigday_agents.search.workspace import Search, prepare_search
from bigday_sim.compiler.lanes import as_ints, in_lane, lane_numbers, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Ints, Struct
from bigday_sim.compiler.pointers import at, call, is_set
from bigday_sim.core.bot import Bot, Style
from bigday_sim.core.bot_context import BotContext, random_words
from bigday_sim.core.parameters import Range
from bigday_sim.core.turn import Turn, count_legal, nth_legal

MAX_SIMS = 1_000_000


def choose(
    game: Turn,
    rules: Struct,
    mind: BotContext,
    sims: Annotated[int, Range(1, MAX_SIMS, tuned=False)] = 256,
    playout: str = "",
    exploration: Annotated[float, Range(0, 10)] = 3.0,
    patience: Annotated[int, Range(1, 200)] = 4,
    outcomes: Annotated[int, Range(0, 1000)] = 64,
    margin: Annotated[float, Range(0, 4)] = 1.0,
    trust: Annotated[float, Range(0, 20)] = 5.0,
) -> Ints:
    """Searches a tree of moves and chance, in which each player plays to win, on dice that it imagines.

    `sims` is the total of playouts for a decision, and `playout` the compiled bot that finishes them (by
    default the game's own). A node grows children after `patience` playouts, up to `outcomes` of them for chance.
    `margin` weighs the final lead beside the win, and `trust` is a head start for the playout bot's move. Where
    there are secrets, each playout deals them again, and each seat chooses by what it alone has seen.
    """
    search = at(Search, mind.memory)
    seat_policy(search)
    keys = random_words(mind), random_words(mind)
    moves, undecided = nth_legal(game, as_ints(0)), to_bits(game.moving & (count_legal(game) > 1))
    while undecided and not is_set(mind.stop):
        lane = lowest_bit(undecided)
        undecided &= undecided - 1
        search.key[0], search.key[1] = in_lane(keys[0], lane), in_lane(keys[1], lane)
        call(search.code.spread, search.root, game, lane)
        if search.code.hide:
            call(search.code.hide, search.root, search.code.rules, game.seat)
        moves = where(lane_numbers() == lane, best_move(search, sims, mind.stop), moves)
    return moves


mcts = Bot(choose, Style.COMPILED, "mcts", prepare=prepare_search, consults="playout")
