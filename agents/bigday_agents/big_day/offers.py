"""For each action and each card on sale, formulas that say what playing or buying it would bring just now."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bigday_agents.big_day.ability_worth import (
    DOLLAR_IN_HAND,
    LARGEST_WORTH,
    ONE_OFF,
    PLAYED,
    Appraiser,
    added,
    concerns_a_die,
    held_to,
    measure,
)
from bigday_agents.big_day.progress import directions
from bigday_agents.big_day.typical import DICE_A_ROUND
from bigday_sim.compiler.layout import Address, Memory, Struct, allocate, array
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.does import Ability, Trigger
from bigday_sim.games.big_day.standpoint import compile_formulas
from bigday_sim.games.big_day.state import MAX_ACTIONS, MAX_HELD, MOVES
from bigday_sim.rules.formulas.tree import Node, build

POINT = 16
"""The unit of an offer's worth."""
MOST_IN_A_ROUND = 25 * POINT
LOSING_NOW = -30 * POINT
"""For a move that ends the game while someone else is ahead."""
LATE = 4
"""With no more empty hearts than this on someone's sheet, there may not be another turn."""
RISES_AND_FALLS = ("money", "rerolls", "nudges", "empty_hearts", "open_services", "guest_gap")
NO_ACTION = -1


class Offer(Struct):
    move: int
    card: int
    action: int
    """Its number among the actions, if its card has several, and otherwise NO_ACTION."""
    worth: Address
    """A formula, as are the next two."""
    dollars: Address
    hearts: Address
    """Those that it fills or crosses out."""


class Offers(Struct):
    count: int
    each: list[Offer] = array(MAX_ACTIONS + MAX_HELD)


class Option(NamedTuple):
    move: int
    card: InLawCard
    action: Ability | None
    """None for buying the card."""


def options_in(rules: Any) -> Iterator[Option]:
    """The actions come first, in the order in which the engine numbers them."""
    for move, (verb, card) in enumerate(rules.card_moves, MOVES):
        if verb == "buy":
            yield Option(move, card, None)
        else:
            yield from (Option(move, card, ability) for ability in card.abilities if ability.trigger.is_action)


def pack_offers(rules: Any) -> Memory:
    offers, appraiser = allocate(Offers), Appraiser(rules)
    for number, (move, card, action) in enumerate(options_in(rules)):
        offer, has_several = offers["each"][0, number], sum(each.trigger.is_action for each in card.abilities) > 1
        offer["move"], offer["card"] = move, rules.held_cards.index(card)
        offer["action"] = number if action and has_several else NO_ACTION
        at_once = [action] if action else [each for each in card.abilities if each.trigger is Trigger.AT_ONCE]
        hearts = _total(appraiser, at_once, "hearts", "cross_out")
        dollars = build("-", _total(appraiser, at_once, "cash"), _total(appraiser, at_once, "pay"))
        worth = _for_playing(appraiser, rules, card, action) if action else _for_buying(appraiser, rules, card)
        if hearts.parts:
            worth = build("if", _ends_behind(hearts, _total(appraiser, at_once, "points")), LOSING_NOW, worth)
        dollars = dollars if action else build("-", dollars, card.price)
        offer["worth"], offer["hearts"], offer["dollars"] = compile_formulas([worth, hearts, dollars])
        offers["count"] += 1
    return offers


def rounds_left(rules: Any) -> Node:
    """A round takes about two hearts from the player who has fewest."""
    by_hearts = build("/", _clock(), 2)
    return build("min", by_hearts, build("-", rules.options.max_rounds, measure("round")))


def _clock() -> Node:
    return build("least", measure("empty_hearts"))


def _total(appraiser: Appraiser, abilities: list[Ability], *names: str) -> Node:
    amounts = [
        _if_it_applies(ability, appraiser.amount(effect, 100), Node("number"))
        for ability in abilities
        for effect in ability.effects
        if effect.name in names and not effect.for_rivals
    ]
    return added(*amounts)


def _if_it_applies(ability: Ability, worth: Node, otherwise: Node) -> Node:
    """An action is offered only where its condition holds."""
    if ability.condition and not ability.trigger.is_action:
        return build("if", ability.condition.tree, worth, otherwise)
    return worth


def _ends_behind(hearts: Node, points: Node) -> Node:
    score = build("+", measure("score"), points)
    is_behind = build("<", score, build("most", measure("score")))
    return build("and", build(">", hearts, 0), build(">=", hearts, measure("empty_hearts")), is_behind)


def _for_playing(appraiser: Appraiser, rules: Any, card: InLawCard, action: Ability) -> Node:
    """An action that comes only once, and pays for something that only grows, is kept for late in the game."""
    worth = appraiser.formula(card, action, POINT)
    counted = directions(added(*(effect.amount.tree for effect in action.effects if effect.name == "points")))
    grows = counted and all(signs == {1} and name not in RISES_AND_FALLS for name, signs in counted.items())
    if action.trigger is Trigger.ONCE and not card.is_event and grows:
        has_time = build("and", build(">", _clock(), LATE), build("<", measure("round"), rules.options.max_rounds))
        return build("if", has_time, -POINT, worth)
    return worth


def _for_buying(appraiser: Appraiser, rules: Any, card: InLawCard) -> Node:
    one_off = [_expected(appraiser, card, each) for each in card.abilities if each.trigger in ONE_OFF]
    each_round = [_expected(appraiser, card, each) for each in card.abilities if each.trigger not in ONE_OFF]
    lasting = build("*", held_to(added(*each_round), MOST_IN_A_ROUND), rounds_left(rules))
    return added(held_to(added(*one_off), 4 * LARGEST_WORTH), lasting, Node("number", number=-_cost(card)))


def _cost(card: InLawCard) -> int:
    return round(POINT * DOLLAR_IN_HAND * card.price)


def _expected(appraiser: Appraiser, card: InLawCard, ability: Ability) -> Node:
    """Half is what it typically gives, and half what it would give on the sheet as it stands."""
    usual = Node(
        "number", number=min(max(round(POINT * appraiser.usual(card, ability)), -LARGEST_WORTH), LARGEST_WORTH)
    )
    if concerns_a_die(ability):
        return usual
    times = {Trigger.AFTER_A_DIE: DICE_A_ROUND, Trigger.ONCE_A_ROUND: PLAYED}.get(ability.trigger, 1)
    now = appraiser.formula(card, ability, POINT * times)
    if ability.trigger is Trigger.AT_ONCE:
        return _if_it_applies(ability, now, Node("number"))
    now = build("max", now, 0) if ability.trigger.is_action else now
    now = build("if", ability.condition.tree, now, usual) if ability.condition else now
    return build("/", build("+", now, usual), 2)
