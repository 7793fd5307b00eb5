"""What abilities are worth by common sense: as a number before the game, and as a formula that bots run during it."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from statistics import fmean
from typing import Any, NamedTuple

from bigday_agents.big_day import typical
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.does import Ability, Effect, Trigger
from bigday_sim.games.big_day.limits import amount_bounds, reach_of
from bigday_sim.games.big_day.measures import BANK, CHAPEL, OF_THE_DIE, PURCHASE
from bigday_sim.rules.formulas.bounds import Bounds, bounds
from bigday_sim.rules.formulas.tree import Node, build

DOLLAR = 0.5
"""In points: half of the unspent money is scored."""
DOLLAR_IN_HAND = 0.55
"""It is worth a little more before the end, since it can buy a service."""
REROLL, NUDGE, CROSSED_HEART = 0.8, 0.6, 0.2
LARGEST_WORTH = 2000
UNMET = 0.25
"""The chance of a condition that a sheet does not meet now, but could."""
PLAYED = 0.6
"""The share of rounds in which a `once a round` is taken to be played."""
MOST_TOKENS_SAVED = 20
MODIFIED = {"service_cost": PURCHASE, "extra_guests": CHAPEL, "extra_money": BANK}
LIMITED_BY = {"pay": "money", "cross_out": "empty_hearts"}
ONE_OFF = (Trigger.AT_ONCE, Trigger.ONCE, Trigger.AT_THE_END)


def measure(name: str) -> Node:
    return Node("measure", name=name)


def added(*trees: Node) -> Node:
    total = Node("number")
    for tree in trees:
        total = build("+", total, tree)
    return total


def held_to(tree: Node, limit: int) -> Node:
    return build("min", build("max", tree, -limit), limit)


def dollar_gained(rules: Any) -> float:
    """In points. Unlike one in hand, it also helps to fill a money row."""
    rows, heart_cash = rules.money.rows, fmean(rules.happiness.cash)
    reward = fmean(row.points + DOLLAR * (row.cash + heart_cash) for row in rows)
    return max(DOLLAR + reward / fmean(row.circles for row in rows), 0)


def concerns_a_die(ability: Ability) -> bool:
    reads_it = any(tree.has("new") or set(tree.measures) & set(OF_THE_DIE) for tree in ability.trees)
    return reads_it or ability.trigger is Trigger.ALWAYS


class _Context(NamedTuple):
    """All of the rules that an ability's worth depends on, in a form that can be a cache's key."""

    prices: tuple[tuple[str, float], ...]
    limits: tuple[tuple[str, Bounds], ...]


class Appraiser:
    """For one set of rules. Its numbers are in points."""

    def __init__(self, rules: Any) -> None:
        self._rules = rules

    @cached_property
    def limits(self) -> dict[str, Bounds]:
        return reach_of(self._rules).measures

    @cached_property
    def prices(self) -> dict[str, float]:
        """Of one unit of each effect but tokens, whose worth depends on their card."""
        rules = self._rules
        dollar, heart_cash = dollar_gained(rules), fmean(rules.happiness.cash)
        row = fmean(each.points + dollar * (each.cash + heart_cash) for each in rules.chapel.rows)
        guest = 0.7 * row / fmean(each.pink + each.blue for each in rules.chapel.rows)
        party = {name: 0.6 * (row.points + dollar * (row.cash + heart_cash)) / row.circles for name, row in rules.party}
        return party | {
            "points": 1,
            "cash": dollar,
            "pay": -DOLLAR_IN_HAND,
            "rerolls": REROLL,
            "nudges": NUDGE,
            "tokens": 0,
            "hearts": dollar * heart_cash,
            "cross_out": -CROSSED_HEART,
            "pink_guests": guest,
            "blue_guests": guest,
            "service_cost": -DOLLAR_IN_HAND,
            "extra_guests": guest,
            "extra_money": dollar,
        }

    def formula(self, card: InLawCard, ability: Ability, point: float) -> Node:
        """What its effects are worth if they happen now, in units of which `point` make a point."""
        prices, fixed, terms = self._prices_for(card, ability), 0.0, []
        for effect in ability.effects:
            price = point * _price_of(effect, prices)
            if effect.amount.tree.op == "number" and not _is_limited(effect):
                fixed += price * effect.held_to_range(effect.amount.tree.number)
            elif unit := min(max(round(price), -LARGEST_WORTH), LARGEST_WORTH):
                terms.append(build("*", self.amount(effect, LARGEST_WORTH // abs(unit)), unit))
        number = Node("number", number=min(max(round(fixed), -LARGEST_WORTH), LARGEST_WORTH))
        return held_to(added(number, *terms), LARGEST_WORTH) if terms else number

    def amount(self, effect: Effect, most: int) -> Node:
        """Held to its range and to ±`most`. What a rival gets is worked out as if on the holder's sheet."""
        tree, (lowest, highest) = effect.amount.tree, effect.range
        low, high = amount_bounds(tree, (lowest - 1, highest + 1), self.limits)
        tree = tree if low >= max(lowest, -most) else build("max", tree, max(lowest, -most))
        tree = tree if high <= min(highest, most) else build("min", tree, min(highest, most))
        return build("min", tree, measure(LIMITED_BY[effect.name])) if _is_limited(effect) else tree

    def usual(self, card: InLawCard, ability: Ability) -> float:
        """What it typically gives: in a round, or for one of the ONE_OFF triggers, in all."""
        prices = self._prices_for(card, ability)
        return _usual(ability, _Context(tuple(prices.items()), tuple(self.limits.items())))

    def of_card(self, card: InLawCard) -> float:
        """For one who comes to hold it in mid-game."""
        return sum(self.usual(card, ability) * _times(card, ability) for ability in card.abilities)

    def each_round(self, card: InLawCard) -> float:
        return sum(self.usual(card, ability) for ability in card.abilities if ability.trigger not in ONE_OFF)

    def _prices_for(self, card: InLawCard, ability: Ability) -> dict[str, float]:
        if all(effect.name != "tokens" for effect in ability.effects):
            return self.prices
        return self.prices | {"tokens": self._token(card, [each for each in card.abilities if each is not ability])}

    def _token(self, card: InLawCard, others: list[Ability]) -> float:
        """A token's share of the first change that saving them up makes to the card's other abilities."""
        readers = [each for each in others if any("tokens" in tree.measures for tree in each.trees)]

        def worth_with(tokens: int) -> float:
            limits, total = self.limits | {"tokens": (tokens, tokens)}, 0.0
            for ability in readers:
                if not ability.condition or bounds(ability.condition.tree, limits)[1]:
                    worth = _worth_on(ability, self.prices, typical.sheet(limits))
                    # An action is the player's own choice, and it usually spends the tokens that it needs.
                    total += max(worth, 0) if ability.trigger.is_action else worth * _times(card, ability)
            return total

        changes = ((worth_with(tokens) - worth_with(0)) / tokens for tokens in range(1, MOST_TOKENS_SAVED + 1))
        return next(filter(None, changes), 0)


def _is_limited(effect: Effect) -> bool:
    return effect.name in LIMITED_BY and not effect.for_rivals


def _times(card: InLawCard, ability: Ability) -> int:
    return 1 if card.is_event or ability.trigger in ONE_OFF else typical.ROUNDS_LEFT


def _price_of(effect: Effect, prices: Mapping[str, float]) -> float:
    return -prices[effect.name] if effect.for_rivals else prices[effect.name]


@lru_cache(maxsize=1024)
def _usual(ability: Ability, context: _Context) -> float:
    prices, limits = dict(context.prices), dict(context.limits)
    values = typical.sheet(limits, 2 if ability.trigger is Trigger.AT_THE_END else 1)
    if ability.trigger in (Trigger.AFTER_A_DIE, Trigger.ALWAYS):
        by_use = [use.chance * _for_use(ability, prices, limits, values, use) for use in typical.uses()]
        return typical.DICE_A_ROUND * sum(by_use)
    worth = _worth_on(ability, prices, values) * _chance(ability.condition and ability.condition.tree, values, limits)
    if ability.trigger.is_action:
        return max(worth, 0) * (PLAYED if ability.trigger is Trigger.ONCE_A_ROUND else 1)
    return worth


def _for_use(
    ability: Ability, prices: Mapping[str, float], limits: dict[str, Bounds], values: dict[str, int], use: typical.Use
) -> float:
    values, worth = typical.with_die(values, use), 0.0
    for effect in ability.effects:
        if MODIFIED.get(effect.name, use.actions) & use.actions:
            amount = effect.held_to_range(typical.value_on(typical.after(effect.amount.tree, values, use), values))
            worth += _price_of(effect, prices) * (max(amount, -use.pips) if effect.name in MODIFIED else amount)
    if not (worth and ability.condition):
        return worth
    for_this_die = limits | {name: (values[name], values[name]) for name in OF_THE_DIE}
    return worth * _chance(typical.after(ability.condition.tree, values, use), values, for_this_die)


def _worth_on(ability: Ability, prices: Mapping[str, float], values: Mapping[str, int]) -> float:
    worth = 0.0
    for effect in ability.effects:
        amount = effect.amount.tree.with_calls("new", lambda _: Node("number", number=1))
        worth += _price_of(effect, prices) * effect.held_to_range(typical.value_on(amount, values))
    return worth


def _chance(condition: Node | None, values: Mapping[str, int], limits: Mapping[str, Bounds]) -> float:
    if condition is None or typical.value_on(condition, values):
        return 1
    return UNMET if bounds(condition, limits)[1] else 0
