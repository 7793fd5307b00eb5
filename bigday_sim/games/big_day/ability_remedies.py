"""The changes that are tried on a card's `price` and on the numbers in its `does`.

Triggers and the kinds of effect never change, and neither do tokens, which are how a card keeps count.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from bigday_sim.core.probes import Changes, Ladder, printable_above, printable_below
from bigday_sim.games.big_day.does import Ability, Effect, abilities_in
from bigday_sim.games.big_day.number_steps import MOST_STEPS, higher, lower, moved_goals
from bigday_sim.rules.formulas.parser import Formula

BURDENS = ("pay", "cross_out", "service_cost")
"""More of these is worse for whoever gets them."""
HIGHEST_PRICE = 100
A_MARK = re.compile(r"tokens = \d+")
"""Such a test asks what has happened, and is no goal."""


class Place(NamedTuple):
    ability: int
    effect: int


def weaker(card: Mapping[str, Any]) -> Iterator[Ladder]:
    abilities = abilities_in(card["does"])
    gains, costs = _gains_and_costs(card)
    smaller = {place: lower(_amount(abilities, place)) for place in gains}
    prices = [
        {"price": price} for price in printable_above(card.get("price", 0), 2 * MOST_STEPS) if price <= HIGHEST_PRICE
    ]
    together = _together(abilities, smaller)
    if card.get("when") == "market":
        yield prices
    yield from (_together(abilities, {place: amounts}) for place, amounts in smaller.items())
    yield from (_together(abilities, {place: higher(_amount(abilities, place))}) for place in costs)
    yield from _conditions(abilities, harder=True)
    if len(smaller) > 1:
        yield together
    if card.get("when") == "market" and together:
        yield [together[-1] | price for price in prices]


def livelier(card: Mapping[str, Any]) -> Iterator[Ladder]:
    abilities = abilities_in(card["does"])
    gains, costs = _gains_and_costs(card)
    cheaper: Ladder = [{"price": price} for price in printable_below(card.get("price", 0))]
    larger = {place: higher(_amount(abilities, place)) for place in gains}
    yield cheaper
    yield from _conditions(abilities, harder=False)
    yield from (_together(abilities, {place: amounts}) for place, amounts in larger.items())
    yield from (_together(abilities, {place: lower(_amount(abilities, place))}) for place in costs)
    if len(larger) > 1:
        yield _together(abilities, larger)
    if cheaper:
        yield [rung | cheaper[len(cheaper) * 3 // 4] for rung in _together(abilities, larger)]


def _gains_and_costs(card: Mapping[str, Any]) -> tuple[list[Place], list[Place]]:
    """What befalls everyone, like it or not, is not a cost. More of it only makes the card matter more."""
    is_shared = card.get("when", "round") in ("round", "rule") and not card.get("measure")
    abilities = abilities_in(card["does"])
    is_imposed = is_shared and not any(ability.trigger.is_action for ability in abilities)
    effects = {
        Place(number, index): effect
        for number, ability in enumerate(abilities)
        for index, effect in enumerate(ability.effects)
        if effect.name != "tokens"
    }
    gains = [place for place, effect in effects.items() if is_imposed or _helps(effect)]
    return gains, [place for place in effects if place not in gains]


def _helps(effect: Effect) -> bool:
    is_negative = effect.amount.text.startswith("-")
    return ((effect.name in BURDENS) == is_negative) != effect.for_rivals


def _amount(abilities: tuple[Ability, ...], place: Place) -> int | str:
    amount = abilities[place.ability].effects[place.effect].amount
    return amount.tree.number if amount.tree.op == "number" else amount.text


def _together(abilities: tuple[Ability, ...], amounts: Mapping[Place, list[int | str]]) -> Ladder:
    """Each amount goes along its own ladder, a rung at a time, as far as its effect's range allows."""
    allowed = {place: list(filter(_fits(abilities, place), ladder)) for place, ladder in amounts.items()}
    rungs, ladder = max(map(len, allowed.values()), default=0), []
    for rung in range(rungs):
        changed = list(abilities)
        for place, steps in allowed.items():
            if steps:
                changed[place.ability] = _with_amount(
                    changed[place.ability], place.effect, steps[rung * len(steps) // rungs]
                )
        ladder.append(_does(changed))
    return ladder


def _fits(abilities: tuple[Ability, ...], place: Place) -> Callable[[int | str], bool]:
    effect = abilities[place.ability].effects[place.effect]
    return lambda amount: isinstance(amount, str) or effect.held_to_range(amount) == amount


def _with_amount(ability: Ability, index: int, amount: int | str) -> Ability:
    """A condition that the player can afford what they `pay` follows the amount."""
    effects, condition, old = list(ability.effects), ability.condition, ability.effects[index]
    effects[index] = replace(old, amount=_rewritten(old.amount, str(amount)))
    if condition and old.name == "pay" and not old.for_rivals:
        affords = rf"\bmoney >= {re.escape(old.amount.text)}\b(?! [*/+-])"
        condition = _rewritten(condition, re.sub(affords, f"money >= {amount}", condition.text))
    return replace(ability, condition=condition, effects=tuple(effects))


def _conditions(abilities: tuple[Ability, ...], harder: bool) -> Iterator[Ladder]:
    for number, ability in enumerate(abilities):
        spends = any(effect.name in ("pay", "cross_out") and not effect.for_rivals for effect in ability.effects)
        # Such a condition is there so that the cost can be met, and must not be eased.
        if not ability.condition or (spends and not harder):
            continue
        for texts in moved_goals(ability.condition.text, harder):
            texts = [text for text in texts if A_MARK.findall(text) == A_MARK.findall(ability.condition.text)]
            changed = (replace(ability, condition=_rewritten(ability.condition, text)) for text in texts)
            yield [_does([*abilities[:number], each, *abilities[number + 1 :]]) for each in changed]


def _rewritten(formula: Formula, text: str) -> Formula:
    """Only its text is used, and that is parsed when the change is made."""
    return formula._replace(text=text)


def _does(abilities: list[Ability]) -> Changes:
    return {"does": "; ".join(ability.text for ability in abilities)}
