"""Reads plain measures from a sheet, and calls formulas. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, in_lane, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Address, Ints, Mask
from bigday_sim.compiler.pointers import address_of, at, call, local
from bigday_sim.games.big_day.state import PLAIN_MEASURES, BigDay, Field, PackedRules, Scene, Sheet


def field_of(sheet: Sheet, index: int) -> Ints:
    return at(Field, address_of(sheet), index).value


def plain_sum(sheet: Sheet, asked: Ints) -> Ints:
    total = as_ints(0)
    for measure in range(PLAIN_MEASURES):
        total += where(asked & 1 << measure != 0, field_of(sheet, measure), 0)
    return total


def evaluate(formula: Address, game: BigDay, rules: PackedRules, seat: int, sheet: Sheet, scene: Scene) -> Ints:
    answer, scene.seat, scene.sheet = local(Field), seat, address_of(sheet)
    call(formula, game, rules, scene, answer)
    return answer.value


def worked_out(
    formulas: Ints, wanted: Mask, game: BigDay, rules: PackedRules, seat: int, sheet: Sheet, values: Ints
) -> Ints:
    """`values`, but for the games that have a formula. Lanes hold different cards, so each formula runs once."""
    wanted &= formulas != 0
    while anywhere(wanted):
        formula = in_lane(formulas, lowest_bit(to_bits(wanted)))
        found = evaluate(rules.formulas[formula], game, rules, seat, sheet, local(Scene))
        values, wanted = where(formulas == formula, found, values), wanted & (formulas != formula)
    return values
