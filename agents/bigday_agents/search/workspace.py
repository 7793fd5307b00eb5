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
from bigday_sim.core.turn import MAX_MOVES, MAX_PLAYERS, Code, Event, Hashes, Outcome
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.bot_instance import BotInstance
from bigday_sim.engine.loop import SCORE
from bigday_sim.loading.registry import find_bot

WAVE = 32
"""Playouts begun before any is counted. It is fixed, so that the search is the same at any lane width."""
LONGEST_TRAIL = 64
NODES_FOR_A_VIEW, MOST_NODES = 8, 2_000_000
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
    seats_in_tree: int
    """Where there are secrets: a bit for each seat whose moves still come from the tree."""
    trail: list[int] = array(LONGEST_TRAIL)
    """There too: the nodes that it passed after its first move."""
    trail_length: int
    rewards: list[float] = array(MAX_PLAYERS)


class Search(Struct):
    code: Code
    policy: Address
    """The mind of the bot that plays games out."""
    recognise: Address
    """The game's kernel of that name, or 0 if there are no secrets."""
    hashes: Hashes
    root: Address
    block: Address
    tree: Tree
    most_new_nodes: int
    """For one playout."""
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
    _make_room_for_the_tree(search, instance, sims)
    search["even_margin"] = EVEN_MARGIN / game.scoring.unit
    for name in "exploration", "patience", "outcomes", "margin":
        search[name] = values[name]
    search["trust"] = (
        values["trust"] if policy.game or policy.learner else 0
    )  # `random` has no opinion worth a head start
    has_secrets = instance.setup.has_secrets
    if _searches_by_views(instance.setup):
        search["recognise"] = instance.setup.kernel("recognise").address
    elif has_secrets:  # A node's children would be chosen with the knowledge of what led to it, so it gets none.
        search["patience"] = sims + 1
    search["stops_at_a_win"] = not (has_secrets or instance.setup.for_points)
    search["point_worth"] = 1 / (2 * _score_spread(instance.setup)) if instance.setup.for_points else 0
    return search


def _searches_by_views(setup: Setup) -> bool:
    return setup.has_secrets and setup.game.mechanics.recognise is not None


def _make_room_for_the_tree(search: Memory, instance: BotInstance, sims: int) -> None:
    setup, tree, moves = instance.setup, search["tree"], instance.setup.move_count
    if _searches_by_views(setup):  # Each playout may add a view for each seat, with all its moves.
        looked_up, most_new_nodes = sims * setup.players, setup.players * (1 + moves)
        usual = min(NODES_FOR_A_VIEW * looked_up, MOST_NODES)
    else:
        looked_up, most_new_nodes, usual = sims, moves, 2 * sims
    capacity, slots = usual + (WAVE + 2) * most_new_nodes, 2 << looked_up.bit_length()
    search["most_new_nodes"], tree["capacity"], tree["outcome_slots"] = most_new_nodes, capacity, slots
    tree["nodes"], tree["outcomes"] = instance.keep(allocate(Node, capacity)), instance.keep(allocate(Slot, slots))


@lru_cache(maxsize=8)
def _score_spread(setup: Setup) -> float:
    """In random games. It puts points on the same scale as wins."""
    runner, (results, by_player) = BlockRunner(setup, [random], 0), plain_results(setup, SAMPLED_GAMES)
    runner.load(plain_jobs(SAMPLED_GAMES), 1, results)
    runner.play()
    return max(round(float(by_player[SCORE].std()), 3), 0.5)
