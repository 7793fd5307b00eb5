"""Abilities that are allowed, but are unlikely to do what their writer meant."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.does import Ability, Trigger
from bigday_sim.games.big_day.limits import abilities_of, amount_bounds, reach_of
from bigday_sim.games.big_day.state import COLOURS
from bigday_sim.rules.formulas.bounds import Bounds, bounds
from bigday_sim.rules.formulas.tree import SCOPES, Node

MOST_VALUES_TRIED = 200
MODIFIED_COLOURS = {"service_cost": ("pink", "blue"), "extra_guests": ("pink", "blue"), "extra_money": ("green",)}
_BY_CASH = {"money", "total_money", "money_rows", "rows", "rerolls", "hearts", "empty_hearts", "score"}
_BY_GUESTS = {"guests", "guest_gap", "chapel_rows", *_BY_CASH}
CHANGED_BY = {
    "points": {"score"},
    "cash": _BY_CASH,
    "pay": {"money", "spent", "score"},
    "hearts": _BY_CASH,
    "cross_out": {"crossed", "empty_hearts"},
    "rerolls": {"rerolls"},
    "nudges": {"nudges"},
    "tokens": set(),
    "pink_guests": {"pink_guests", *_BY_GUESTS},
    "blue_guests": {"blue_guests", *_BY_GUESTS},
    "bridesmaids": {"bridesmaids", "party_rows", *_BY_CASH},
    "best_men": {"best_men", "party_rows", *_BY_CASH},
}
"""The measures that each effect can change, with its cascade."""
LAST_CHANCE = {Trigger.AFTER_A_DIE: "new", Trigger.AFTER_THE_ROUND: "gained"}
"""With these triggers, a change that the function misses is never counted later."""


def warnings(model: Any) -> Iterator[str]:
    for card, ability in abilities_of(model):
        yield from _about_ability(model, card, ability)
    yield from _about_market(model)
    yield from _broken_chains(model)


def _about_ability(model: Any, card: InLawCard, ability: Ability) -> Iterator[str]:
    limits, named = _limits_for(model, card, ability), f"`{ability.text}`"
    if ability.condition and not any(_can_hold(ability.condition.tree, each) for each in _by_colour(ability, limits)):
        yield f"The card {card.name} has an ability that can never apply, {named}: {_why_not(card, ability, limits)}."
        return
    for effect in ability.effects:
        amount, (lowest, highest) = effect.amount.tree, effect.range
        if amount.op == "number" and not lowest <= amount.number <= highest:
            advice = " To take money away, write `pay`." if effect.name == "cash" and amount.number < 0 else ""
            yield (
                f"The card {card.name} has `{effect.text}`, which counts as {effect.held_to_range(amount.number)}, "
                f"since {effect.name} is held from {lowest:,} to {highest:,}.{advice}"
            )
        elif amount.op != "number" and amount_bounds(amount, effect.range, limits) == (0, 0):
            yield f"The card {card.name} has an effect that can never apply: `{effect.text}` always comes to 0."


def _limits_for(model: Any, card: InLawCard, ability: Ability) -> dict[str, Bounds]:
    limits = dict(reach_of(model).measures)
    if card.goes_at_set_up(ability):
        limits["round"] = 0, 0
    tokens = [effect for each in card.abilities for effect in each.effects if effect.name == "tokens"]
    if all(amount_bounds(effect.amount.tree, effect.range, limits)[1] <= 0 for effect in tokens):
        limits["tokens"] = 0, 0
    return limits


def _by_colour(ability: Ability, limits: dict[str, Bounds]) -> Iterator[dict[str, Bounds]]:
    """A die has one colour, and a modifier concerns only the colours that have its use."""
    for colour in {each for effect in ability.effects for each in MODIFIED_COLOURS.get(effect.name, COLOURS)}:
        yield limits | {f"is_{each}": (int(each == colour), int(each == colour)) for each in COLOURS}


def _can_hold(condition: Node, limits: dict[str, Bounds]) -> bool:
    """Each measure of the player's own is also tried a value at a time, which shows up `money > 5 and money < 3`."""
    of_other_sheets = {name for node in condition.walk() if node.op in SCOPES for name in node.measures}
    for name in set(condition.measures) - of_other_sheets:
        low, high = limits[name]
        each_value = (limits | {name: (value, value)} for value in range(low, high + 1))
        if high - low < MOST_VALUES_TRIED and not any(bounds(condition, each)[1] for each in each_value):
            return False
    return bool(bounds(condition, limits)[1])


def _why_not(card: InLawCard, ability: Ability, limits: dict[str, Bounds]) -> str:
    assert ability.condition
    condition = ability.condition.tree
    if "tokens" in condition.measures and limits["tokens"] == (0, 0):
        return "nothing on that card adds a token, and each card has its own"
    if "round" in condition.measures and card.goes_at_set_up(ability):
        return "it goes at set-up, when round is 0"
    if _can_hold(condition, limits):
        return "no die that it concerns has that colour"
    if bounds(condition, limits)[1]:
        return "the parts of its condition rule each other out"
    reach = [f"{name} is from {limits[name][0]} to {limits[name][1]}" for name in dict.fromkeys(condition.measures)]
    return f"with these rules, {', and '.join(reach) or 'its condition is fixed'}"


def _about_market(model: Any) -> Iterator[str]:
    for card in model.held_cards:
        if card.when == "market" and model.options.market == 0:
            yield f"The card {card.name} can never be bought, since options.market is 0."
        elif card.price > (most := reach_of(model).measures["money"][1]):
            yield f"The card {card.name} can never be bought: it costs ${card.price}, and the sheet holds ${most}."


def _broken_chains(model: Any) -> Iterator[str]:
    """Where two abilities each count what the other gives, no order serves both, and nothing is said."""
    for (card, ability), (later_card, later) in combinations(abilities_of(model), 2):
        if ability.trigger is not later.trigger or ability.trigger not in LAST_CHANCE:
            continue
        can_hold_both = card is later_card or not (
            (card.is_event and later_card.is_event) or card.when == later_card.when == "power"
        )
        if can_hold_both and (missed := _counted_from(ability, later)) and not _counted_from(later, ability):
            giver = f"its own `{later.text}`" if card is later_card else later_card.name
            advice = "Swap the two abilities" if card is later_card else f"Move {card.name} below {later_card.name}"
            yield (
                f"The card {card.name} goes before {giver}, so its {LAST_CHANCE[ability.trigger]}({missed[0]}) misses "
                f"what that gives. {advice}, if they are meant to chain."
            )


def _counted_from(counter: Ability, giver: Ability) -> list[str]:
    function = LAST_CHANCE[counter.trigger]
    counted = [name for tree in counter.trees for node in tree.walk() if node.op == function for name in node.measures]
    changed = {name for effect in giver.effects if not effect.for_rivals for name in CHANGED_BY[effect.name]}
    return [name for name in counted if name in changed]
