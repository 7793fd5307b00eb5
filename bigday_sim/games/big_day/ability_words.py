"""A card's abilities in plain English, as the engine understands them."""

from itertools import groupby
from typing import NamedTuple

from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.does import Ability, Effect, Trigger
from bigday_sim.games.big_day.measures import ALL_MEASURES, FACTS
from bigday_sim.rules.formulas.words import Words, joined, noun

WORDS = Words(
    {name: each.noun for name, each in ALL_MEASURES.items()} | {"fines": "the share of the fines"},
    {name: ALL_MEASURES[name].noun for name in FACTS},
)
HOLDERS = {
    "round": "An event, which everyone holds for one round.",
    "rule": "A rule, which everyone holds from the start.",
    "power": "A power, which is dealt to one player, face up.",
    "secret": "A secret, which is dealt to one player, face down.",
    "market": "On sale to one player, for ${price}.",
}
OCCASIONS = {
    Trigger.AT_ONCE: "When a player comes to hold it",
    Trigger.EACH_ROUND: "For a holder, after each roll",
    Trigger.AFTER_A_DIE: "After a holder uses a die",
    Trigger.AFTER_THE_ROUND: "For a holder, after each round's last die",
    Trigger.AT_THE_END: "For a holder, when the game ends",
    Trigger.ONCE: "Once a game, a holder may play it",
    Trigger.ONCE_A_ROUND: "Once a round, a holder may play it",
    Trigger.ALWAYS: "While a holder uses a die",
}


class Deed(NamedTuple):
    verb: str
    unit: str
    opposite: str = ""
    """The verb for an amount under 0."""


DEEDS = {
    "points": Deed("gain", "point(|s)", "lose"),
    "cash": Deed("gain", "dollars"),
    "pay": Deed("pay", "dollars"),
    "hearts": Deed("earn", "heart(|s)"),
    "cross_out": Deed("cross out", "heart(|s)"),
    "rerolls": Deed("gain", "reroll(|s)"),
    "nudges": Deed("gain", "nudge(|s)"),
    "tokens": Deed("gain", "token(|s) on this card", "lose"),
    "pink_guests": Deed("seat", "pink guest(|s)"),
    "blue_guests": Deed("seat", "blue guest(|s)"),
    "bridesmaids": Deed("add", "bridesmaid(|s)"),
    "best_men": Deed("add", "best (man|men)"),
}
CHANGES = {
    "service_cost": Deed("a service box costs", "dollars"),
    "extra_guests": Deed("a die in the chapel seats", "guest(|s)"),
    "extra_money": Deed("a green die gives", "dollars"),
}


def meaning_of_abilities(card: InLawCard) -> str:
    sentences = [] if card.measure else [HOLDERS[card.when].format(price=card.price)]
    return " ".join(sentences + [_sentence(ability) for ability in card.abilities])


def _sentence(ability: Ability) -> str:
    condition = f", if {WORDS.condition(ability.condition.tree)}" if ability.condition else ""
    if ability.trigger is Trigger.ALWAYS:
        outcome = joined([_change(effect) for effect in ability.effects])
    else:
        outcome = "; then ".join(
            f"{'their rivals each' if for_rivals else 'they'} {joined([_deed(effect) for effect in effects])}"
            for for_rivals, effects in groupby(ability.effects, key=lambda effect: effect.for_rivals)
        )
    return f"{OCCASIONS[ability.trigger]}{condition}: {outcome}."


def _deed(effect: Effect) -> str:
    deed, tree = DEEDS[effect.name], effect.amount.tree
    if tree.op == "number":
        amount = effect.held_to_range(tree.number)
        return f"{deed.opposite if amount < 0 else deed.verb} {_counted(abs(amount), deed.unit)}"
    whose = " on that rival's own sheet" if effect.for_rivals else ""
    return f"{deed.verb} {noun(deed.unit)} equal to {WORDS.bracketed(tree)}{whose}"


def _change(effect: Effect) -> str:
    deed, tree = CHANGES[effect.name], effect.amount.tree
    if tree.op != "number":
        return f"{deed.verb} extra {noun(deed.unit)} equal to {WORDS.bracketed(tree)}"
    amount = effect.held_to_range(tree.number)
    if deed.unit == "dollars":
        return f"{deed.verb} ${abs(amount)} {'less' if amount < 0 else 'more'}"
    return f"{deed.verb} {abs(amount)} {'fewer' if amount < 0 else 'more'} {noun(deed.unit, amount)}"


def _counted(amount: int, unit: str) -> str:
    return f"${amount}" if unit == "dollars" else f"{amount} {noun(unit, amount)}"
