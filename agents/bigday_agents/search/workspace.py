"""A search's memory, which Python prepares once for a thread."""

from functools import lru_cache

from bigday_agents.random import random
from bigday_agents.search.tree import Node, Slot, Tree
from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Address, Memory, Struct, allocate, array
from bigday_sim.core.bot import Style
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.game import Setup
from bigday_sim.core.luck import Luck
from bigday_sim.core.turn import MAX_MOVES, MAX_PLAYERS, Code, Event, Outcome
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.engine.loop import SCORE
from bigday_sim.loading.registry import find_bot

WAVE = 32
"""Playouts begun before any is counted. It is fixed, so that the search is the same at any lane width."""
SAMPLED_GAMES = 512
EVEN_MARGIN = 10
"""A lead of this many points gets half of the reward for margins."""


class Playout(Struct):
    move: int
    """The root's child that it starts with."""
    sample: int
    """Playouts with one sample number have the same dice, so that moves are compared on equal luck."""
    leaf: int
    certain_win: bool
    rewards: list[float] = array(MAX_PLAYERS)


class Search(Struct):
    code: Code
    policy: Address
    """The mind of the bot that plays games out."""
    root: Address
    block: Address
    tree: Tree
    most_moves: int
    exploration: float
    patience: int
    outcomes: int
    margin: float
    even_margin: float
    trust: float
    point_worth: float
    """0 unless points are the aim."""
    stops_at_a_win: bool
    key: list[int] = array(2)
    growing: bool
    playouts: int
    """So far, for the benchmark."""
    candidates: list[int] = array(MAX_MOVES)
    wave: list[Playout] = array(WAVE)
    luck: Luck
    event: Event
    outcome: Outcome
    minds: list[BotContext] = array(MAX_PLAYERS)


def prepare_search(instance: BotInstance) -> Memory:
    game, values = instance.setup.game, instance.bot.values
    name, sims = str(values["playout"]) or game.bots.playout, int(values["sims"])
    policy = instance.bot.helper or find_bot(name, game, trusted=False)
    if policy.style is not Style.COMPILED or policy.function is instance.bot.function:
        raise InputError(f"mcts: playout must be a compiled bot other than mcts, not {name!r}.")

    search = allocate(Search)
    search["code"], search["policy"] = instance.setup.code, instance.helper(policy)
    for block in "root", "block":
        search[block] = instance.keep(allocate(game.mechanics.state))
    tree = search["tree"]
    tree["capacity"] = 2 * sims + (WAVE + 2) * game.mechanics.moves
    tree["nodes"] = instance.keep(allocate(Node, int(tree["capacity"][0])))
    tree["outcome_slots"] = 2 << sims.bit_length()
    tree["outcomes"] = instance.keep(allocate(Slot, int(tree["outcome_slots"][0])))
    search["most_moves"], search["even_margin"] = game.mechanics.moves, EVEN_MARGIN / game.scoring.unit
    for name in "exploration", "patience", "outcomes", "margin":
        search[name] = values[name]
    search["trust"] = (
        values["trust"] if policy.game or policy.learner else 0
    )  # `random` has no opinion worth a head start
    has_secrets = instance.setup.has_secrets
    if has_secrets:  # a node's children would be chosen with the knowledge of what led to it
        search["patience"] = sims + 1
    search["stops_at_a_win"] = not (has_secrets or instance.setup.for_points)
    search["point_worth"] = 1 / (2 * _score_spread(instance.setup)) if instance.setup.for_points else 0
    return search


@lru_cache(maxsize=8)
def _score_spread(setup: Setup) -> float:
    """In random games. It puts points on the same scale as wins."""
    runner, (results, by_player) = BlockRunner(setup, [random], 0), plain_results(setup, SAMPLED_GAMES)
    runner.load(plain_jobs(SAMPLED_GAMES), 1, results)
    runner.play()
    return max(round(float(by_player[SCORE].std()), 3), 0.5)
