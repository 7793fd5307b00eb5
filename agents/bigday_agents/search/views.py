"""The tree where there are secrets (Cowling, Powley and Whitehouse, 2012). Compiled.

A node is a view: all that the seat to move knows. Playouts that differ only in what it cannot see share that node, so
its choice cannot depend on them. Playouts may reach a view in any order, so a choice rests only on earlier waves.
"""

from math import sqrt

from bigday_agents.search.tree import NO_MOVE, NO_NODE, ROOT, Tree, add_node, expand, node_at, slot_for
from bigday_agents.search.workspace import LONGEST_TRAIL, Playout, Search
from bigday_sim.compiler.lanes import lowest_bit, to_bits
from bigday_sim.compiler.pointers import by_lane, call, out_of_line
from bigday_sim.core.luck import LOW_32, nth_word
from bigday_sim.core.turn import CHANCE, Turn, count_legal

DOUBT = 0.5
"""Times `exploration`, it is the most that luck can add to the promise of an untried move."""


@out_of_line
def choose_by_view(search: Search, game: Turn, first: int, lanes: int) -> int:
    """Set the moves of those of these lanes whose mover is in the tree. Returns the lanes that have now left it."""
    if game.seat == CHANCE:
        return 0
    choosing, waiting, left = 0, lanes & to_bits(count_legal(game) > 1), 0
    while waiting:
        lane = lowest_bit(waiting)
        waiting &= waiting - 1
        choosing |= (search.wave[first + lane].seats_in_tree >> game.seat & 1) << lane
    call(search.recognise, game, search.code.rules, choosing, search.hashes)
    while choosing:
        lane = lowest_bit(choosing)
        choosing &= choosing - 1
        playout = search.wave[first + lane]
        if not _descend(search, game, playout, lane):
            playout.seats_in_tree &= ~(1 << game.seat)
        if not playout.seats_in_tree:
            left |= 1 << lane
    return left


def credit_trail(tree: Tree, playout: Playout) -> None:
    for place in range(playout.trail_length):
        move = node_at(tree, playout.trail[place])
        move.finished += 1
        move.reward += playout.rewards[move.mover]
        node_at(tree, move.parent).finished += 1


def _descend(search: Search, game: Turn, playout: Playout, lane: int) -> bool:
    """False once the seat has come to a view that is too new to choose by."""
    tree, moves = search.tree, by_lane(search.event.values)[0]
    slot = slot_for(tree, NO_NODE, search.hashes.by_lane[lane])
    if playout.trail_length == LONGEST_TRAIL or (slot.node == ROOT and not search.growing):
        return False
    if slot.node == ROOT:
        slot.node = add_node(tree, NO_NODE, CHANCE, search.hashes.by_lane[lane])
        expand(tree, slot.node, game, lane, NO_MOVE)
    view = node_at(tree, slot.node)
    is_familiar = view.finished >= search.patience
    if is_familiar:
        key = nth_word(nth_word(search.key[0], playout.sample), playout.trail_length)
        moves[lane] = _most_promising(search, slot.node, moves[lane], key)
    for child in range(view.first_child, view.first_child + view.children):
        if node_at(tree, child).event == moves[lane]:
            playout.trail[playout.trail_length] = child
            playout.trail_length += 1
    return is_familiar


def _most_promising(search: Search, index: int, policy_move: int, key: int) -> int:
    """Each move's mean reward gets a random bonus that shrinks as it is tried, as in Thompson sampling."""
    view, total = node_at(search.tree, index), 0.0
    children = range(view.first_child, view.first_child + view.children)
    for child in children:
        total += node_at(search.tree, child).reward
    best, best_promise = policy_move, -1e9
    for child in children:
        tried = node_at(search.tree, child)
        head_start = search.trust if tried.event == policy_move else 0.0
        mean = (tried.reward + total / view.finished + head_start) / (tried.finished + 1)
        luck = nth_word(key, tried.event + 1) / LOW_32
        promise = mean + search.exploration * DOUBT * luck / sqrt(tried.finished + 1)
        if promise > best_promise:
            best, best_promise = tried.event, promise
    return best
