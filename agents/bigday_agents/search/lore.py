"""Playouts that learn which moves tend to pay, wherever they are made (Finnsson and Björnsson, 2008). Compiled.

With secrets few positions come twice, so a tree stays small, and random playouts would decide nearly everything.
"""

from bigday_agents.search.workspace import LONGEST_TRAIL, Lore, Playout, Search
from bigday_sim.compiler.lanes import in_lane, lowest_bit, to_bits
from bigday_sim.compiler.pointers import at, by_lane, out_of_line
from bigday_sim.core.bot_context import random_words
from bigday_sim.core.luck import LOW_32
from bigday_sim.core.turn import MOVES_PER_WORD, Turn

PRIOR_PLAYOUTS = 4
BOLDNESS = 6.0
"""A move that has earned one more in rewards is e to this power times as likely."""


def lore_of(search: Search, seat: int, move: int) -> Lore:
    return at(Lore, search.lore, seat * search.moves + move)


def forget_lore(search: Search) -> None:
    for index in range(search.code.players * search.moves):
        lore = at(Lore, search.lore, index)
        lore.uses, lore.reward, lore.odds = 0, 0.0, 1.0


def weigh_lore(search: Search) -> None:
    for seat in range(search.code.players):
        uses, reward = 0, 0.0
        for move in range(search.moves):
            uses += lore_of(search, seat, move).uses
            reward += lore_of(search, seat, move).reward
        for move in range(search.moves):
            lore = lore_of(search, seat, move)
            gain = (lore.reward - lore.uses * reward / max(uses, 1)) / (lore.uses + PRIOR_PLAYOUTS)
            lore.odds = max(1 + search.outcomes * 0.1 * gain / 8, 0.25)
            for _ in range(3):
                lore.odds *= lore.odds


@out_of_line
def choose_by_lore(search: Search, game: Turn) -> None:
    mind, lanes = search.minds[game.seat], to_bits(game.moving)
    mind.choosing = game.moving
    words = random_words(mind)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        count, total = 0, 0.0
        for word in range(game.words):
            bits = by_lane(game.legal)[word][lane] & 0xFFFF
            while bits:
                search.options[count] = word * MOVES_PER_WORD + lowest_bit(bits)
                total += lore_of(search, game.seat, search.options[count]).odds
                bits &= bits - 1
                count += 1
        left, move = total * in_lane(words, lane) / LOW_32, 0
        for place in range(count):
            move = search.options[place]
            left -= lore_of(search, game.seat, move).odds
            if left < 0:
                break
        by_lane(search.event.values)[0][lane] = move


@out_of_line
def note_moves(search: Search, game: Turn, first: int, count: int) -> None:
    """Call it when the moves are chosen."""
    lanes = to_bits(game.moving) & ((1 << count) - 1)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        playout = search.wave[first + lane]
        if playout.made_count < LONGEST_TRAIL:
            playout.made[playout.made_count] = game.seat * search.moves + by_lane(search.event.values)[0][lane]
            playout.made_count += 1


def credit_lore(search: Search, playout: Playout) -> None:
    for place in range(playout.made_count):
        lore = at(Lore, search.lore, playout.made[place])
        lore.uses += 1
        lore.reward += playout.rewards[playout.made[place] // search.moves]
