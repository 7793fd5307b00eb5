"""The search tree: a node for each move, and for each outcome of chance that has been met. Compiled."""

from math import sqrt

from bigday_sim.compiler.lanes import lowest_bit
from bigday_sim.compiler.layout import Address, Struct
from bigday_sim.compiler.pointers import at, by_lane, clear
from bigday_sim.core.turn import CHANCE, MOVES_PER_WORD, Turn

ROOT, NO_NODE, NO_MOVE = 0, -1, -1
POLICY_PRIOR = 0.6
"""How much of a node's exploration goes to the playout bot's own move."""


class Node(Struct):
    parent: int
    mover: int
    """The seat whose move leads here, or CHANCE."""
    event: int
    """That move, or a hash of what chance brought."""
    first_child: int
    children: int
    visits: int
    """Playouts sent through here, with those still under way."""
    finished: int
    reward: float
    """The mover's, summed over finished playouts."""


class Slot(Struct):
    node: int


class Tree(Struct):
    nodes: Address
    capacity: int
    size: int
    outcomes: Address
    """A hash table of the nodes that chance leads to, or where there are secrets, of the seats' views."""
    outcome_slots: int
    """A power of two, and more than twice as many as it will hold."""


def node_at(tree: Tree, index: int) -> Node:
    return at(Node, tree.nodes, index)


def reset_tree(tree: Tree) -> None:
    tree.size = 0
    add_node(tree, NO_NODE, CHANCE, 0)
    for slot in range(tree.outcome_slots):
        at(Slot, tree.outcomes, slot).node = ROOT


def add_node(tree: Tree, parent: int, mover: int, event: int) -> int:
    node = node_at(tree, tree.size)
    clear(node)
    node.parent, node.mover, node.event = parent, mover, event
    tree.size += 1
    return tree.size - 1


def expand(tree: Tree, index: int, game: Turn, lane: int, policy_move: int) -> None:
    """Add a child for each legal move. The playout bot's move, if it is given, comes first."""
    node = node_at(tree, index)
    node.first_child = tree.size
    if policy_move != NO_MOVE:
        add_node(tree, index, game.seat, policy_move)
    for word in range(game.words):
        bits = by_lane(game.legal)[word][lane] & 0xFFFF
        while bits:
            move = word * MOVES_PER_WORD + lowest_bit(bits)
            bits &= bits - 1
            if move != policy_move:
                add_node(tree, index, game.seat, move)
    node.children = tree.size - node.first_child


def select(tree: Tree, index: int, exploration: float) -> int:
    """The child with the best mean plus bonus: PUCT (Rosin, 2011). An untried move counts as average."""
    node = node_at(tree, index)
    children = range(node.first_child, node.first_child + node.children)
    reward, finished, visits = 0.0, 0, 1
    for child in children:
        reward += node_at(tree, child).reward
        finished += node_at(tree, child).finished
        visits += node_at(tree, child).visits
    average, reach = reward / max(finished, 1), exploration * sqrt(visits)
    best, best_promise = node.first_child, -1e9
    for child in children:
        tried = node_at(tree, child)
        prior = (1 - POLICY_PRIOR) / node.children + POLICY_PRIOR * (child == node.first_child)
        promise = (tried.reward + average) / (tried.finished + 1) + reach * prior / (tried.visits + 1)
        if promise > best_promise:
            best, best_promise = child, promise
    return best


def slot_for(tree: Tree, parent: int, event: int) -> Slot:
    """The slot that holds this node, or else the empty one where it belongs, which holds ROOT."""
    place = (parent * 0x9E3779B1 + event) & (tree.outcome_slots - 1)
    while True:
        slot = at(Slot, tree.outcomes, place)
        node = node_at(tree, slot.node)
        if slot.node == ROOT or (node.parent == parent and node.event == event):
            return slot
        place = (place + 1) & (tree.outcome_slots - 1)


def follow_chance(tree: Tree, index: int, outcome: int, may_add: bool) -> int:
    slot = slot_for(tree, index, outcome)
    if slot.node == ROOT:
        if not may_add:
            return NO_NODE
        node_at(tree, index).children += 1
        slot.node = add_node(tree, index, CHANCE, outcome)
    return slot.node
