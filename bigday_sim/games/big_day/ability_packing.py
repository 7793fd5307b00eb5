"""From the cards' abilities to the tables that the kernels read."""

from collections import Counter
from typing import Any, NamedTuple

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.card_model import HELD_AS, InLawCard
from bigday_sim.games.big_day.card_moves import place_in_used
from bigday_sim.games.big_day.does import RANGES, Ability, Effect, Trigger
from bigday_sim.games.big_day.model import BigDayModel
from bigday_sim.games.big_day.standpoint import Formulas
from bigday_sim.rules.cards import name_hash
from bigday_sim.rules.formulas.tree import Node

OCCASION_OF = {
    Trigger.AT_ONCE: state.WHEN_GAINED,
    Trigger.EACH_ROUND: state.EACH_ROUND,
    Trigger.AFTER_A_DIE: state.AFTER_A_DIE,
    Trigger.AFTER_THE_ROUND: state.AFTER_THE_ROUND,
    Trigger.AT_THE_END: state.AT_THE_END,
    Trigger.ONCE: state.ACTION,
    Trigger.ONCE_A_ROUND: state.ACTION,
}


class _Entry(NamedTuple):
    occasion: int
    place: int
    card: InLawCard
    ability: Ability
    effects: tuple[Effect, ...]


def pack_abilities(packed: Any, model: BigDayModel, players: int, formulas: Formulas) -> None:
    cards, uses = model.held_cards, model.card_moves
    if not cards:
        return
    moves = {(use.verb, use.card.name): move for move, use in enumerate(uses, state.MOVES)}
    entries = sorted(_entries(cards), key=lambda entry: entry.occasion)
    kinds, wanted = Counter(card.when for card in cards), model.options.market
    packed["card_count"], packed["move_count"] = len(cards), len(uses)
    packed["market_dealt"] = kinds["market"] if wanted is None else min(wanted, kinds["market"])
    packed["powers_dealt"] = players if kinds["power"] else 0
    packed["secrets_dealt"] = players if kinds["secret"] else 0
    packed["starts"] = [sum(entry.occasion < each for entry in entries) for each in range(state.OCCASIONS + 1)]

    numbers = {card.name: number for number, card in enumerate(model.cards)}
    at_once = [entry.place for entry in entries if entry.occasion == state.WHEN_GAINED]
    for place, card in enumerate(cards):
        held = packed["cards"][place]
        held["kind"] = HELD_AS.get(card.when, state.EVENT if card.is_event else state.PRIZE)
        held["number"], held["name_hash"] = numbers[card.name], name_hash(card.name)
        held["price"], held["buy_move"] = card.price, moves.get(("buy", card.name), 0)
        held["first_at_once"] = sum(other < place for other in at_once)
        held["end_at_once"] = held["first_at_once"] + at_once.count(place)

    effect_count = 0
    for number, entry in enumerate(entries):
        ability = packed["each"][number]
        ability["card"], ability["play_move"] = entry.place, moves.get(("play", entry.card.name), 0)
        if entry.ability.condition:
            ability["condition"] = formulas.place_of(_as_played(entry, entry.ability.condition.tree))
        ability["first_effect"], ability["end_effect"] = effect_count, effect_count + len(entry.effects)
        for effect in entry.effects:
            _pack_effect(packed["effects"][effect_count], effect, _as_played(entry, effect.amount.tree), formulas)
            packed["rivals_measure_new"] |= effect.for_rivals and effect.amount.tree.has("new")
            effect_count += 1
        packed["measures_new"] |= any(tree.has("new") for tree in entry.ability.trees)
        for seat in range(state.MAX_PLAYERS if entry.ability.trigger is Trigger.ONCE else 0):
            word, bit = place_in_used(number - int(packed["starts"][state.ACTION]), seat)
            packed["once_a_game"][word] |= bit


def _entries(cards: list[InLawCard]) -> list[_Entry]:
    entries = []
    for place, card in enumerate(cards):
        for ability in card.abilities:
            if ability.trigger is not Trigger.ALWAYS:
                entries.append(_Entry(OCCASION_OF[ability.trigger], place, card, ability, ability.effects))
                continue
            for effect in ability.effects:
                occasion = state.SERVICE_COST + list(state.MODIFIERS).index(effect.name)
                entries.append(_Entry(occasion, place, card, ability, (effect,)))
    return entries


def _as_played(entry: _Entry, tree: Node) -> Node:
    """At set-up, nothing counts as gained."""
    if entry.card.goes_at_set_up(entry.ability):
        return tree.with_calls("gained", lambda _: Node("number"))
    return tree


def _pack_effect(packed: Any, effect: Effect, amount: Node, formulas: Formulas) -> None:
    packed["kind"], packed["for_rivals"] = list(RANGES).index(effect.name), effect.for_rivals
    packed["lowest"], packed["highest"] = effect.range
    if amount.op == "number":
        packed["amount"] = effect.held_to_range(amount.number)
    else:
        packed["formula"] = formulas.place_of(amount)
