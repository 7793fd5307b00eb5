"""From a checked rules file to the tables that the kernels read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Memory, allocate, layout_of
from bigday_sim.core.game import FieldPath
from bigday_sim.games.big_day import measures, state
from bigday_sim.games.big_day.ability_packing import pack_abilities
from bigday_sim.games.big_day.card_model import InLawCard
from bigday_sim.games.big_day.limits import reach_of
from bigday_sim.games.big_day.model import BigDayModel, ChapelRow, Dice, Row
from bigday_sim.games.big_day.standpoint import Formulas
from bigday_sim.rules.cards import name_hash
from bigday_sim.rules.formulas.tree import OVER_ALL, Node


def pack(model: BigDayModel, players: int) -> Memory:
    memory = allocate(state.PackedRules)
    rules, options = memory[0], model.options
    for key in "start_money", "start_points", "start_rerolls":
        if isinstance(amounts := getattr(options, key), tuple) and len(amounts) < players:
            raise InputError(f"options.{key} lists {len(amounts)} seats, but {players} play; add the rest.")
        rules[key][:players] = np.atleast_1d(amounts)[:players]
    rules["snake"], rules["ending"] = options.draft == "snake", state.ENDINGS.index(options.ending)
    rules["first_player"] = state.FIRST_PLAYERS.index(options.first_player)
    rules["has_own_dice"] = model.dice != Dice()
    for colour, name in enumerate(state.COLOURS):
        rules["faces"][8 * colour + 1 : 8 * colour + 7] = getattr(model.dice, name)
    rules["reroll_every"], rules["max_rounds"] = options.reroll_every, options.max_rounds
    rules["score_limit"] = reach_of(model).score_limit or 0
    rules["in_law_pays"] = options.in_law_pays
    rules["all_tied_rewards"] = options.all_tied != "nothing"
    rules["all_tied_punishes"] = options.all_tied == "both"
    rules["rounds_up"] = options.money_rounding == "up"
    rules["exact_halves"] = options.money_rounding == "exact"

    rules["hearts"] = len(model.happiness.cash)
    _fill(rules["heart_cash"], np.cumsum([0, *model.happiness.cash]))
    for index, (_, service) in enumerate(model.services):
        colour = state.COLOURS.index(service.colour)
        rules["service_colour"][index], rules["service_cash"][index] = colour, service.cash
        rules["services_of"][colour] |= 1 << index
    for side, (_, row) in enumerate(model.party):
        rules["party"][side] = row.circles, row.points, row.cash
        circles = [getattr(chapel_row, state.COLOURS[side]) for chapel_row in model.chapel.rows]
        _pack_rows(rules["chapel"][side], circles, model.chapel.rows)
    _pack_rows(rules["money"], [row.circles for row in model.money.rows], model.money.rows)
    _pack_cards(rules, model, players)
    return memory


def bytes_in_use(rules: Memory) -> int:
    """Over half of the state is read only by formulas with `gained`, or by abilities."""
    whole = layout_of(state.BigDay).dtype
    if count := int(rules["abilities"]["card_count"][0]):
        return whole.itemsize - (state.MAX_HELD - count) * layout_of(state.Holding).dtype.itemsize
    return whole.fields["held" if rules["measures_gains"][0] else "round_start"][1]  # type: ignore[index]


def stale_at_the_roll(rules: Memory, players: int) -> tuple[FieldPath, ...]:
    """The parts of the state that the round will write before it reads them, or that these rules leave at 0."""
    stale: list[FieldPath] = [
        (name,) for name in ("legal", "table", "offer", "room", "colour", "pips", "use", "verdicts")
    ]
    stale += [("objectives", number) for number in range(int(rules["objectives"][0]), state.MAX_OBJECTIVES)]
    stale += [(name, seat) for name in ("sheets", "round_start") for seat in range(players, state.MAX_PLAYERS)]
    unused = [] if rules["deck"]["has_formulas"][0] else ["numbers_written", "longest_run", "round"]
    unused += [] if rules["has_nudges"][0] else ["nudges", "nudges_given"]
    unused += [] if rules["has_income"][0] else ["income"]
    return (*stale, *(("sheets", seat, name) for seat in range(players) for name in unused))


def _fill(table: Memory, values: Any) -> None:
    """The last value repeats to the end of the table."""
    table[:], table[: len(values)] = values[-1], values


def _pack_rows(packed: Any, circles: list[int], rows: Sequence[Row | ChapelRow]) -> None:
    packed["circles"] = sum(circles)
    _fill(packed["next_end"], [*np.cumsum(circles), state.NEVER])
    _fill(packed["points"], np.cumsum([0, *(row.points for row in rows)]))
    _fill(packed["next_cash"], [*(row.cash for row in rows), 0])


def _pack_cards(rules: Any, model: BigDayModel, players: int) -> None:
    cards, deck, formulas = model.in_play, rules["deck"], Formulas()
    numbers = {card.name: number for number, card in enumerate(model.cards)}
    held = {card.name: place for place, card in enumerate(model.held_cards, 1)}
    copies = [(card, copy) for card in cards if card.when == "round" for copy in range(card.copies)]
    for index, (card, copy) in enumerate(copies + [(card, 0) for card in model.objectives]):
        _pack_card(deck, index, card, formulas)
        deck["number"][index] = numbers[card.name]
        deck["name_hash"][index] = name_hash(card.name, copy)
        deck["held"][index], deck["is_event"][index] = held.get(card.name, 0), card.is_event
    pack_abilities(rules["abilities"], model, players, formulas)
    rules["formulas"][: len(formulas.places) + 1] = formulas.addresses()
    deck["size"], deck["has_formulas"] = len(copies), bool(formulas.places or formulas.measures or held)
    deck["formulas"], deck["formulas_for_others"] = formulas.for_the_deck(), formulas.for_the_deck(_reads_others)
    unusual = deck["stakes"][state.USUAL_STAKES :].any() or deck["stake_formulas"].any() or deck["each_round"].any()
    deck["stakes_in_use"] = len(state.STAKES) if unusual else state.USUAL_STAKES

    count, wanted = len(model.objectives), model.options.objectives
    rules["objectives"], rules["objectives_dealt"] = count, count if wanted is None else min(wanted, count)
    rules["when"][:count] = [state.FIRST if card.when == "first" else state.END for card in model.objectives]
    starts = rules["abilities"]["starts"]
    rules["scores_at_the_end"] = (
        rules["objectives_dealt"] > 0 or starts[state.AT_THE_END + 1] > starts[state.AT_THE_END]
    )
    effects = {effect.name for card in cards for ability in card.abilities for effect in ability.effects}
    rules["has_nudges"] = any(card.nudges for card in cards) or "nudges" in effects
    rules["has_income"] = deck["each_round"].any()
    rules["measures_gains"] = any(tree.has("gained") for tree in formulas.places | formulas.measures)


def _reads_others(measure: Node) -> bool:
    return measure.has("left", "right", *OVER_ALL)


def _pack_card(deck: Any, index: int, card: InLawCard, formulas: Formulas) -> None:
    if card.is_simple_sum:
        for field, names in ("measures", measures.PLAIN), ("rare_measures", measures.RARE):
            deck[field][index] = sum(1 << bit for bit, name in enumerate(names) if name in card.measure)
    if card.when != "round":
        deck["formula"][index] = formulas.place_of(card.tree())
    elif not set(card.measure) <= set(measures.PLAIN):
        deck["formula"][index] = formulas.number_of(card.tree())
    deck["reads_others"][index] = _reads_others(card.tree())
    deck["sign"][index], deck["each_round"][index] = 1 if card.wants == "most" else -1, card.each_round
    deck["goal"][index] = state.NO_GOAL if card.pass_mark is None else card.pass_mark
    for stake, key in enumerate(state.STAKES):
        if isinstance(amount := getattr(card, key), int):
            deck["stakes"][stake, index] = amount
        else:
            deck["stake_formulas"][stake, index] = formulas.place_of(card.tree(key))
