"""Reads measures from a sheet, and works out formulas. Compiled, on lanes."""

from bigday_sim.compiler.lanes import anywhere, as_ints, in_lane, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Address, Ints, Mask
from bigday_sim.compiler.pointers import address_of, at, local, local_like, out_of_line, read_only, size_of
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
from bigday_sim.rules.formulas.bytecode import FIRST_MEASURE, Batch, Instruction, Single, Stack, combine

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


def in_the_scene(scene: Scene, game: BigDay, seat: int, step: Instruction, copy: int) -> Ints:
    """Each further copy of a sheet is for a die that shows one pip more."""
    if step.source == TOKENS:
        return game.held.cards[scene.card].tokens[seat]
    if step.source == DIE_PIPS:
        return scene.pips + copy
    if step.source == DIE_COLOUR:
        return as_ints(scene.colour == step.argument)
    return as_ints(int(game.phase == LAST_DIE))


def evaluate(code: Address, game: BigDay, rules: PackedRules, seat: int, own: Address, scene: Address) -> Ints:
    """Run a formula for a seat. Its `own` sheet may be a copy on which a bot has tried a move."""
    answers = local(Single).values
    evaluate_each(code, game, rules, seat, own, scene, answers)
    return answers[0]


def evaluate_each(
    code: Address, game: BigDay, rules: PackedRules, seat: int, own: Address, scene: Address, answers: list[Ints]
) -> None:
    """The same, on as many copies of the sheet as there are answers. They lie one after another."""
    step = at(Instruction, code)  # many formulas are one measure
    if at(Instruction, code, 1).operation == bytecode.END and step.source == FIELD and step.sheet == bytecode.OWN:
        fetch(answers, step, own + step.argument * size_of(Field), size_of(Sheet))
    else:
        interpret(code, game, rules, seat, own, scene, answers)


def fetch(operands: list[Ints], step: Instruction, first: Address, stride: int) -> None:
    scale, offset, cap = step.scale, step.offset, step.cap
    for n in range(len(operands)):
        operands[n] = min(at(Field, first + n * stride).value * scale + offset, cap)


@out_of_line
def interpret(
    code: Address, game: BigDay, rules: PackedRules, seat: int, own: Address, scene: Address, answers: list[Ints]
) -> None:
    level, tops, operands, count = address_of(local(Stack)), local_like(answers), local_like(answers), len(answers)
    for n in range(count):
        tops[n] = 0
    each = 0  # the seat that most(), least() or total() has come to
    while True:
        step, code = at(Instruction, code), code + size_of(Instruction)
        if step.source >= FIELD:
            whose, sheet, stride = seat, own, size_of(Sheet)
            if step.sheet != bytecode.OWN and not (step.sheet == bytecode.EACH_PLAYER and each == seat):
                whose = seat_meant(game, seat, step.sheet, each)
                sheet, stride = other_sheet(game, whose, step.sheet, scene), 0
            first = sheet + step.argument * size_of(Field)
            if step.source >= TOKENS:  # the free level of the stack has room for these, and for the next
                for n in range(count):
                    at(Batch, level).values[n] = in_the_scene(at(Scene, scene), game, whose, step, n)
                first, stride = level, size_of(Field)
            elif step.source != FIELD:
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
        elif step.operation == bytecode.REPEAT:
            each = each + 1 if each + 1 < game.players else 0
            if each:
                code -= (step.argument + 1) * size_of(Instruction)
        else:
            combine(step.operation, tops, operands)
        if at(Instruction, code).operation == bytecode.END:
            break
    for n in range(count):
        answers[n] = tops[n]


def seat_meant(game: BigDay, seat: int, which: int, each: int) -> int:
    if which == bytecode.LEFT:
        return seat + 1 if seat + 1 < game.players else 0
    if which == bytecode.RIGHT:
        return seat - 1 if seat else game.players - 1
    return each if which == bytecode.EACH_PLAYER else seat


def other_sheet(game: BigDay, seat: int, which: int, scene: Address) -> Address:
    if which == bytecode.AT_ROUND_START:
        return address_of(game.round_start[seat])
    if which == bytecode.BEFORE_THE_DIE:
        return at(Scene, scene).sheets_before + seat * size_of(Sheet)
    return address_of(game.sheets[seat])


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
