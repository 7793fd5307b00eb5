"""Reads measures from a sheet, and works out formulas. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, in_lane, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Address, Ints, Mask
from bigday_sim.compiler.pointers import address_of, at, local, local_like, out_of_line, read_only, size_of
from bigday_sim.games.big_day.scoring import whole_score
from bigday_sim.games.big_day.sheet import rerolls_in_hand
from bigday_sim.games.big_day.state import BOXES, PLAIN_MEASURES, SERVICES, BigDay, Field, PackedRules, Sheet
from bigday_sim.rules.formulas import bytecode
from bigday_sim.rules.formulas.bytecode import FIRST_MEASURE, Batch, Instruction, Single, Stack, combine

FIELD, COMPLETE, OPEN, REROLLS, SCORE, CROSSED, PARTY_ROWS, SHOWING = range(FIRST_MEASURE, FIRST_MEASURE + 8)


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


def evaluate(code: Address, game: BigDay, rules: PackedRules, seat: int, own: Address) -> Ints:
    """Run a formula for a seat. Its `own` sheet may be a copy on which a bot has tried a move."""
    answers = local(Single).values
    evaluate_each(code, game, rules, seat, own, answers)
    return answers[0]


def evaluate_each(
    code: Address, game: BigDay, rules: PackedRules, seat: int, own: Address, answers: list[Ints]
) -> None:
    """The same, on as many copies of the sheet as there are answers. They lie one after another."""
    step = at(Instruction, code)  # many formulas are one measure
    if at(Instruction, code, 1).operation == bytecode.END and step.source == FIELD and step.sheet == bytecode.OWN:
        fetch(answers, step, own + step.argument * size_of(Field), size_of(Sheet))
    else:
        interpret(code, game, rules, seat, own, answers)


def fetch(operands: list[Ints], step: Instruction, first: Address, stride: int) -> None:
    scale, offset, cap = step.scale, step.offset, step.cap
    for n in range(len(operands)):
        operands[n] = min(at(Field, first + n * stride).value * scale + offset, cap)


@out_of_line
def interpret(code: Address, game: BigDay, rules: PackedRules, seat: int, own: Address, answers: list[Ints]) -> None:
    level, tops, operands, count = address_of(local(Stack)), local_like(answers), local_like(answers), len(answers)
    for n in range(count):
        tops[n] = 0
    while True:
        step, code = at(Instruction, code), code + size_of(Instruction)
        if step.source >= FIELD:
            sheet, stride = own, size_of(Sheet)
            if step.sheet != bytecode.OWN:
                sheet, stride = other_sheet(game, seat, step.sheet), 0
            first = sheet + step.argument * size_of(Field)
            if step.source != FIELD:  # the free level of the stack has room for these
                for n in range(count):
                    found = amount_of(read_only(at(Sheet, sheet + n * stride)), rules, step.source, step.argument)
                    at(Batch, level).values[n] = found
                first, stride = level, size_of(Field)
            fetch(operands, step, first, stride)
        elif step.source == bytecode.NUMBER:
            for n in range(count):
                operands[n] = step.argument
        else:
            level -= size_of(Batch)
            for n in range(count):
                tops[n], operands[n] = at(Batch, level).values[n], tops[n]
        if step.operation == bytecode.PUSH:
            for n in range(count):
                at(Batch, level).values[n], tops[n] = tops[n], operands[n]
            level += size_of(Batch)
        elif step.operation == bytecode.SELECT:
            level -= size_of(Batch)
            for n in range(count):
                tops[n] = where(at(Batch, level).values[n] != 0, tops[n], operands[n])
        else:
            combine(step.operation, tops, operands)
        if at(Instruction, code).operation == bytecode.END:
            break
    for n in range(count):
        answers[n] = tops[n]


def other_sheet(game: BigDay, seat: int, which: int) -> Address:
    if which == bytecode.AT_ROUND_START:
        return address_of(game.round_start[seat])
    if which == bytecode.LEFT:
        return address_of(game.sheets[seat + 1 if seat + 1 < game.players else 0])
    return address_of(game.sheets[seat - 1 if seat else game.players - 1])


def worked_out(
    formulas: Ints, wanted: Mask, game: BigDay, rules: PackedRules, seat: int, own: Address, values: Ints
) -> Ints:
    """`values`, but for the games that have a formula. Lanes hold different cards, so each formula runs once."""
    wanted &= formulas != 0
    while anywhere(wanted):
        formula = in_lane(formulas, lowest_bit(to_bits(wanted)))
        found = evaluate(address_of(rules.code[formula]), read_only(game), read_only(rules), seat, own)
        values, wanted = where(formulas == formula, found, values), wanted & (formulas != formula)
    return values
