"""Reads measures from a sheet, and works out formulas. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, in_lane, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Address, Ints, Mask
from bigday_sim.compiler.pointers import address_of, at, local, out_of_line, read_only, size_of
from bigday_sim.games.big_day.scoring import whole_score
from bigday_sim.games.big_day.sheet import rerolls_in_hand
from bigday_sim.games.big_day.state import (
    BOXES,
    LAST_DIE,
    PLAIN_MEASURES,
    SERVICES,
    BigDay,
    Field,
    PackedRules,
    Scene,
    Sheet,
)
from bigday_sim.rules.formulas import bytecode
from bigday_sim.rules.formulas.bytecode import FIRST_MEASURE, Instruction, Stack, combined

FIELD, COMPLETE, OPEN, REROLLS, SCORE, CROSSED, PARTY_ROWS, SHOWING = range(FIRST_MEASURE, FIRST_MEASURE + 8)
TOKENS, DIE_PIPS, DIE_COLOUR, IS_LAST_DIE = range(SHOWING + 1, SHOWING + 5)
"""These are read from an ability's `Scene`."""
NO_SCENE = 0


def field_of(sheet: Sheet, index: int) -> Ints:
    return at(Field, address_of(sheet), index).value


def plain_sum(sheet: Sheet, asked: Ints) -> Ints:
    total = as_ints(0)
    for measure in range(PLAIN_MEASURES):
        total += where(asked & 1 << measure != 0, field_of(sheet, measure), 0)
    return total


def amount_of(sheet: Sheet, rules: PackedRules, kind: int, argument: int) -> Ints:
    """For a measure that is not a field of the sheet."""
    if kind == REROLLS:
        return rerolls_in_hand(sheet, rules)
    if kind == SCORE:
        return whole_score(sheet, rules)
    if kind == CROSSED:
        return rules.hearts - sheet.hearts - sheet.empty_hearts
    if kind == PARTY_ROWS:
        return as_ints(sheet.party[0] == rules.party[0].circles) + (sheet.party[1] == rules.party[1].circles)
    count = as_ints(0)
    for service in range(SERVICES):
        boxes, written = sheet.boxes[service], sheet.written[service]
        if kind == SHOWING:
            for box in range(BOXES + 1):  # a bot may try a die in a service that is full
                count += written >> 3 * box & 7 == argument
        else:
            count += boxes == BOXES if kind == COMPLETE else (boxes > 0) & (boxes < BOXES)
    return count


def in_the_scene(scene: Scene, game: BigDay, seat: int, kind: int, argument: int) -> Ints:
    if kind == TOKENS:
        return game.held.cards[scene.card].tokens[seat]
    if kind == DIE_PIPS:
        return scene.pips
    if kind == DIE_COLOUR:
        return as_ints(scene.colour == argument)
    return as_ints(int(game.phase == LAST_DIE))


def evaluate(code: Address, game: BigDay, rules: PackedRules, seat: int, own: Address, scene: Address) -> Ints:
    """Run a formula for a seat. Its `own` sheet may be a copy on which a bot has tried a move."""
    step = at(Instruction, code)  # many formulas are one measure
    if at(Instruction, code, 1).operation == bytecode.END and step.source == FIELD and step.sheet == bytecode.OWN:
        return min(at(Field, own, step.argument).value * step.scale + step.offset, step.cap)
    return interpret(code, game, rules, seat, own, scene)


@out_of_line
def interpret(code: Address, game: BigDay, rules: PackedRules, seat: int, own: Address, scene: Address) -> Ints:
    stack, depth, top, each = local(Stack).values, 0, as_ints(0), 0
    while True:
        step, code = at(Instruction, code), code + size_of(Instruction)
        if step.source >= FIELD:
            whose, place = seat, own
            if step.sheet != bytecode.OWN:
                whose = seat_meant(game, seat, step.sheet, each)
                place = other_sheet(game, whose, step.sheet, own if whose == seat else 0, scene)
            if step.source == FIELD:
                operand = at(Field, place, step.argument).value
            elif step.source < TOKENS:
                operand = amount_of(read_only(at(Sheet, place)), rules, step.source, step.argument)
            else:
                operand = in_the_scene(at(Scene, scene), game, whose, step.source, step.argument)
            operand = min(operand * step.scale + step.offset, step.cap)
        elif step.source == bytecode.NUMBER:
            operand = as_ints(step.argument)
        else:
            depth -= 1
            top, operand = stack[depth], top
        if step.operation == bytecode.PUSH:
            stack[depth], top = top, operand
            depth += 1
        elif step.operation == bytecode.SELECT:
            depth -= 1
            top = where(stack[depth] != 0, top, operand)
        elif step.operation == bytecode.REPEAT:
            each = each + 1 if each + 1 < game.players else 0
            if each:
                code -= (step.argument + 1) * size_of(Instruction)
        else:
            top = combined(step.operation, top, operand)
        if at(Instruction, code).operation == bytecode.END:
            return top


def seat_meant(game: BigDay, seat: int, which: int, each: int) -> int:
    if which == bytecode.LEFT:
        return seat + 1 if seat + 1 < game.players else 0
    if which == bytecode.RIGHT:
        return seat - 1 if seat else game.players - 1
    return each if which == bytecode.EACH_PLAYER else seat


def other_sheet(game: BigDay, seat: int, which: int, stand_in: Address, scene: Address) -> Address:
    """A `stand_in` that is not 0 takes the place of the seat's present sheet."""
    if which == bytecode.AT_ROUND_START:
        return address_of(game.round_start[seat])
    if which == bytecode.BEFORE_THE_DIE:
        return at(Scene, scene).sheets_before + seat * size_of(Sheet)
    return stand_in if stand_in else address_of(game.sheets[seat])


def worked_out(
    formulas: Ints, wanted: Mask, game: BigDay, rules: PackedRules, seat: int, own: Address, values: Ints
) -> Ints:
    """`values`, but for the games that have a formula. Lanes hold different cards, so each formula runs once."""
    wanted &= formulas != 0
    while anywhere(wanted):
        formula = in_lane(formulas, lowest_bit(to_bits(wanted)))
        found = evaluate(address_of(rules.code[formula]), read_only(game), read_only(rules), seat, own, NO_SCENE)
        values, wanted = where(formulas == formula, found, values), wanted & (formulas != formula)
    return values
