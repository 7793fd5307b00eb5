"""Whether to play or buy a card, and what the player's modifiers make of each die. Compiled, on lanes.

A card move leaves the choice of a die still to make, so it is weighed only against going on to that choice. Its worth
starts from the heuristics' common sense. The network adds a price of its own for each action and each card on sale, and
a few prices that all of them share.
"""

from typing import Any

from bigday_agents.big_day.adept import prices
from bigday_agents.big_day.adept.position import clamp
from bigday_agents.big_day.adept.workspace import FACES, Workspace
from bigday_agents.big_day.card_choice import still_taken, value_now, where_open
from bigday_agents.big_day.offers import POINT, Offer, Offers
from bigday_agents.learning.log import GO_ON, Log, consider, end_stage, no_choice, term
from bigday_agents.learning.network import LOGIT, find_more_prices
from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Ints, Mask
from bigday_sim.compiler.pointers import at, read_only
from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.modifiers import modified
from bigday_sim.games.big_day.state import DICE, GREEN, BigDay, Field, PackedRules

MOST_TRUSTED = 3 * POINT
"""Common sense counts for a logit a point, up to this. Beyond it, the bot would never try the other choice."""
OWN_PRICE = 96
"""The amount that a card's own price is multiplied by. It is large, so that a short lesson can move it far."""


def choose_card(work: Workspace, writable_game: BigDay, writable_rules: PackedRules, answer: Field) -> None:
    """The answer is a move, or GO_ON."""
    game, rules, any_legal = read_only(writable_game), read_only(writable_rules), as_ints(0)
    for word in range(DICE, game.words):
        any_legal |= game.legal[word]
    answer.value = GO_ON
    if not anywhere(game.moving & (any_legal != 0)):
        return
    find_more_prices(work, prices.PRICES, work.price_count)
    if work.log:
        answer.value = best_card_move(at(Log, work.log), work, game, rules)
        end_stage(at(Log, work.log), answer.value)
    else:
        answer.value = best_card_move(None, work, game, rules)


def best_card_move(log: Any, work: Workspace, game: BigDay, rules: PackedRules) -> Ints:
    offers, best, taken = at(Offers, work.offers), no_choice(), as_ints(0) != 0
    for number in range(offers.count):
        offer, taken = offers.each[number], still_taken(offers, number, taken)
        games = where_open(offer, game, rules, taken)
        if anywhere(games):
            worth = worth_of(log, work, offer, game, rules, games)
            worth += on_topic(log, work, prices.SHARED_TOPICS + number, where(games, OWN_PRICE, 0))
            best, taken = consider(log, best, worth, as_ints(offer.move), games), taken | games
    return consider(log, best, as_ints(0), as_ints(GO_ON), game.moving).move


def worth_of(log: Any, work: Workspace, offer: Offer, game: BigDay, rules: PackedRules, games: Mask) -> Ints:
    """The amounts are 0 in other games, where the same move may stand for another of the card's actions."""
    sense = where(games, value_now(offer.worth, offer, game, rules), 0)
    dollars = where(games, clamp(value_now(offer.dollars, offer, game, rules), 12), 0)
    hearts = where(games, min(value_now(offer.hearts, offer, game, rules), 4), 0)
    return (
        clamp(sense, MOST_TRUSTED) * (LOGIT // POINT)
        + on_topic(log, work, prices.COMMON_SENSE, clamp(sense >> 2, 32))
        + on_topic(log, work, prices.DOLLARS, 2 * dollars)
        + on_topic(log, work, prices.HEARTS, 8 * hearts)
        + on_topic(log, work, prices.HEARTS_AHEAD, hearts * clamp(work.score_lead + (sense >> 3) >> 1, 8))
    )


def on_topic(log: Any, work: Workspace, topic: int, amount: Ints) -> Ints:
    """Weights that were learned on other rules may have no price for it."""
    if not work.topics[topic]:
        return as_ints(0)
    return term(log, work, work.topics[topic], amount)


def find_modified(work: Workspace, writable_game: BigDay, writable_rules: PackedRules) -> None:
    game, rules = read_only(writable_game), read_only(writable_rules)
    for face in range(FACES):
        pips = as_ints(face + 1)
        for colour in range(3):
            kind = state.EXTRA_MONEY if colour == GREEN else state.EXTRA_GUESTS
            work.yields[colour][face] = modified(game, rules, kind, as_ints(colour), pips, work.heeded)
        for colour in range(2):
            work.costs[colour][face] = modified(game, rules, state.SERVICE_COST, as_ints(colour), pips, work.heeded)
