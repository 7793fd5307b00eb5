"""Carries out the draws that a game has asked for, one card at a time. Compiled."""

from typing import Any

from bigday_sim.core.luck import LOW_32, nth_word, scramble
from bigday_sim.kit.card_state import NO_ZONE, CardState, Draw, zone_at
from bigday_sim.kit.zones import move_all, move_card


def next_draw(game: CardState) -> Draw:
    return game.draw_queue[game.draws_asked - game.draws_due]


def pick_card(game: CardState, rules: Any, first_key: int, second_key: int) -> int:
    """Each copy gets a random number from its name, and the lowest is drawn. So decks that differ in one card share
    the rest of their luck."""
    if game.forced_card:
        return game.forced_card - 1
    source = zone_at(game, next_draw(game).source)
    key = scramble(nth_word(first_key, source.index << 24 | source.draws) ^ second_key)
    picked, lowest = 0, LOW_32 + 1
    for card in range(source.kinds):
        for copy in range(source.counts[card]):
            word = nth_word(key + rules.kit_tables.name_hashes[card], copy)
            picked = card if word < lowest else picked
            lowest = min(word, lowest)
    return picked


def take_card(game: CardState, rules: Any, card: int) -> None:
    due = next_draw(game)
    source = zone_at(game, due.source)
    move_card(card, source, zone_at(game, due.target))
    source.draws += 1
    due.count -= 1
    game.forced_card = 0


def skip_idle_draws(game: CardState) -> None:
    """Go on to the first draw that has a card to give."""
    while game.draws_due:
        due = next_draw(game)
        source = zone_at(game, due.source)
        if due.count and not source.size and due.refill != NO_ZONE:
            move_all(zone_at(game, due.refill), source)
        if due.count and source.size:
            return
        game.draws_due -= 1
