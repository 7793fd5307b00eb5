"""Shares a decision's playouts among its moves by sequential halving (Karnin and others, 2013). Compiled."""

from bigday_agents.search.playouts import ask_policy, imagine_luck, play_wave
from bigday_agents.search.tree import ROOT, expand, node_at, reset_tree
from bigday_agents.search.workspace import WAVE, Search
from bigday_sim.compiler.lanes import as_words, in_lane
from bigday_sim.compiler.layout import Address
from bigday_sim.compiler.pointers import at, is_set
from bigday_sim.core.turn import Turn


def best_move(search: Search, sims: int, stop: Address) -> int:
    """Search the position that fills `search.root`."""
    count = list_candidates(search)
    stages = min(halvings(count), max(sims // WAVE, 1))
    for stages_left in range(stages, 0, -1):
        budget = sims if stages_left == 1 else sims // stages_left // WAVE * WAVE
        for start in range(0, budget, WAVE):
            size = min(WAVE, budget - start)
            for index in range(size):
                assign(search, index, search.candidates[(start + index) % count])
            play_wave(search, size)
            for index in range(size):
                if search.wave[index].certain_win:
                    return node_at(search.tree, search.wave[index].move).event
            if is_set(stop):
                break
        sims -= budget
        sort_candidates(search, count)
        count = (count + 1) // 2
    return node_at(search.tree, search.candidates[0]).event


def list_candidates(search: Search) -> int:
    game = at(Turn, search.root)
    imagine_luck(search, as_words(0))
    ask_policy(search, game)
    reset_tree(search.tree)
    expand(search.tree, ROOT, game, 0, in_lane(search.event.values[0], 0))
    root = node_at(search.tree, ROOT)
    for index in range(root.children):
        search.candidates[index] = root.first_child + index
    return root.children


def halvings(count: int) -> int:
    times = 0
    while 1 << times < count:
        times += 1
    return times


def assign(search: Search, index: int, child: int) -> None:
    node, playout = node_at(search.tree, child), search.wave[index]
    playout.move, playout.sample = child, node.visits
    node.visits += 1


def merit(search: Search, child: int) -> float:
    """The mean reward. The playout bot's own move starts `trust` wins ahead, which fades with playouts."""
    node = node_at(search.tree, child)
    head_start = search.trust if child == node_at(search.tree, ROOT).first_child else 0.0
    return (node.reward + head_start) / node.finished if node.finished else -1e9


def sort_candidates(search: Search, count: int) -> None:
    candidates = search.candidates
    for end in range(1, count):
        child, place = candidates[end], end
        while place > 0 and merit(search, candidates[place - 1]) < merit(search, child):
            candidates[place] = candidates[place - 1]
            place -= 1
        candidates[place] = child
