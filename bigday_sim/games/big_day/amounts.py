"""Reads measures from a sheet, and works out formulas. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, in_lane, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Address, Ints, Mask
from bigday_sim.compiler.pointers import address_of, at, local, out_of_line, read_only, size_of
from bigday_sim.games.big_day.scoring import whole_score
from bigday_sim.games.big_day.sheet import rerolls_in_hand
from bigday_sim.games.big_day.state import BOXES, PLAIN_MEASURES, SERVICES, BigDay, Field, Rules, Sheet
from bigday_sim.rules.formulas import bytecode
from bigday_sim.rules.formulas.bytecode import FIRST_MEASURE, Instruction, Stack, combined

FIELD, COMPLETE, OPEN, REROLLS, SCORE, CROSSED, PARTY_ROWS, SHOWING, LONGEST_RUN = range(
    FIRST_MEASURE, FIRST_MEASURE + 9
)


def field_of(sheet: Sheet, index: int) -> Ints:
    return at(Field, address_of(sheet), index).value


def plain_sum(sheet: Sheet, asked: Ints) -> Ints:
    total = as_ints(0)
    for measure in range(PLAIN_MEASURES):
        total += where(asked & 1 << measure != 0, field_of(sheet, measure), 0)
    return total


def amount_of(sheet: Sheet, rules: Rules, kind: int, argument: int) -> Ints:
    if kind == FIELD:
        return field_of(sheet, argument)
    if kind == REROLLS:
        return rerolls_in_hand(sheet, rules)
    if kind == SCORE:
        return whole_score(sheet, rules)
    if kind == CROSSED:
        return rules.hearts - sheet.hearts - sheet.empty_hearts
    if kind == PARTY_ROWS:
        return as_ints(sheet.party[0] == rules.party[0].circles) + (sheet.party[1] == rules.party[1].circles)
    count = as_ints(0)
    if kind == LONGEST_RUN:
        run = sheet.numbers_written
        for _ in range(6):  # each step drops the last number of every run
            count, run = count + (run != 0), run & run >> 1
        return count
    for service in range(SERVICES):
        boxes, written = sheet.boxes[service], sheet.written[service]
        if kind == SHOWING:
            count += as_ints(written & 7 == argument) + (written >> 3 & 7 == argument) + (written >> 6 == argument)
        else:
            count += boxes == BOXES if kind == COMPLETE else (boxes > 0) & (boxes < BOXES)
    return count


@out_of_line
def evaluate(code: Address, game: BigDay, rules: Rules, seat: int, own: Address) -> Ints:
    """Run a formula for a seat. Its `own` sheet may be a copy on which a bot has tried a move."""
    stack, depth, top = local(Stack).values, 0, as_ints(0)
    while True:
        step, code = at(Instruction, code), code + size_of(Instruction)
        if step.operation == bytecode.END:
            return top
        if step.source == bytecode.NUMBER:
            operand = as_ints(step.argument)
        elif step.source == bytecode.STACK:
            depth -= 1
            top, operand = stack[depth], top
        else:
            sheet = own if step.sheet == bytecode.OWN else other_sheet(game, seat, step.sheet)
            operand = amount_of(read_only(at(Sheet, sheet)), rules, step.source, step.argument)
        if step.operation == bytecode.PUSH:
            stack[depth], top = top, operand
            depth += 1
        elif step.operation == bytecode.SELECT:
            depth -= 1
            top = where(stack[depth] != 0, top, operand)
        else:
            top = combined(step.operation, top, operand)


def other_sheet(game: BigDay, seat: int, which: int) -> Address:
    if which == bytecode.AT_ROUND_START:
        return address_of(game.round_start[seat])
    if which == bytecode.LEFT:
        return address_of(game.sheets[seat + 1 if seat + 1 < game.players else 0])
    return address_of(game.sheets[seat - 1 if seat else game.players - 1])


def worked_out(formulas: Ints, wanted: Mask, game: BigDay, rules: Rules, seat: int, own: Address, values: Ints) -> Ints:
    """`values`, but for the games that have a formula. Lanes hold different cards, so each formula runs once."""
    wanted &= formulas != 0
    while anywhere(wanted):
        formula = in_lane(formulas, lowest_bit(to_bits(wanted)))
        found = evaluate(address_of(rules.code[formula]), read_only(game), read_only(rules), seat, own)
        values, wanted = where(formulas == formula, found, values), wanted & (formulas != formula)
    return values
