"""Whether to play or buy a card before taking a die. Compiled, on lanes."""

from bigday_agents.big_day.offers import NO_ACTION, POINT, Offer, Offers
from bigday_sim.compiler.lanes import anywhere, as_ints, where
from bigday_sim.compiler.layout import Address, Ints, Mask
from bigday_sim.compiler.pointers import local
from bigday_sim.games.big_day.amounts import evaluate
from bigday_sim.games.big_day.card_moves import can_act
from bigday_sim.games.big_day.state import ACTION, BigDay, PackedRules, Scene

LEAST_GAIN = POINT // 4


def where_open(offer: Offer, game: BigDay, rules: PackedRules, taken: Mask) -> Mask:
    """`taken` are the games in which an earlier action of the same card would go instead."""
    games = game.moving & (game.legal[offer.move >> 4] >> (offer.move & 15) & 1 != 0)
    if offer.action != NO_ACTION:
        return can_act(game, rules, rules.abilities.starts[ACTION] + offer.action, games & ~taken)
    return games


def still_taken(offers: Offers, number: int, taken: Mask) -> Mask:
    """They count only until the next card's offers begin."""
    return taken & (number > 0 and offers.each[number].move == offers.each[number - 1].move)


def value_now(formula: Address, offer: Offer, game: BigDay, rules: PackedRules) -> Ints:
    scene = local(Scene)
    scene.card = offer.card
    return evaluate(formula, game, rules, game.player, game.sheets[game.player], scene)


def best_card_move(offers: Offers, game: BigDay, rules: PackedRules) -> Ints:
    """The one that gains most by common sense, or 0 where none gains anything to speak of."""
    move, best, taken = as_ints(0), as_ints(LEAST_GAIN), as_ints(0) != 0
    for number in range(offers.count):
        offer, taken = offers.each[number], still_taken(offers, number, taken)
        games = where_open(offer, game, rules, taken)
        if anywhere(games):
            worth = value_now(offer.worth, offer, game, rules)
            is_better = games & (worth > best)
            move, best, taken = where(is_better, offer.move, move), where(is_better, worth, best), taken | games
    return move
