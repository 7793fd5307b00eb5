"""Trying moves at random, and noting what each was made of, for the learner. Compiled, on lanes.

A move's worth is a sum of terms, each a price times an amount. A game writes that sum once, with `term`. Given None for
its log, it compiles to the bare sum, and plays at full speed.
"""

from typing import Annotated, Any, NamedTuple

from bigday_agents.learning.network import Player
from bigday_sim.compiler.lanes import as_ints, as_words, in_lane, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Address, Int32, Ints, Mask, Number, Short, Single, Struct, Words, array
from bigday_sim.compiler.pointers import address_of, at, by_lane, out_of_line
from bigday_sim.core.bot_context import BotContext, random_words
from bigday_sim.core.luck import scramble
from bigday_sim.core.turn import Turn

MOST_TERMS, MOST_INPUTS, NOISE_LEVELS = 64, 256, 256
WORST = -32767
Byte = Annotated[int, Number("int8")]


class Choice(NamedTuple):
    worth: Ints
    move: Ints


class Decision(Struct):
    block: Address
    seat: Short
    lane: Short
    move: Short
    worth: Short
    """Of the best move."""
    inputs: list[Byte] = array(MOST_INPUTS)


class Option(Struct):
    """A legal move. Options, prices and amounts are the rows, columns and values of a sparse matrix."""

    decision: Int32
    first_term: Int32
    move: Short
    worth: Short


class Column(Struct):
    value: Int32


class Amount(Struct):
    value: Single


class Log(Struct):
    noise: list[Short] = array(NOISE_LEVELS)
    """Quantiles of the Gumbel distribution: the best of noisy worths is then a draw from their softmax."""
    key: Words
    count: int
    shared: int
    """How many terms the next moves have in common."""
    prices: list[int] = array(MOST_TERMS)
    amounts: list[Ints] = array(MOST_TERMS)
    price_count: int
    noted: int
    """A bit for each lane whose decision is being written down."""
    decision_of: list[int] = array(32)
    room: int
    """For decisions, options and terms alike. It is 0 when nothing is to be written down."""
    decisions: Address
    decision_count: int
    options: Address
    option_count: int
    columns: Address
    values: Address
    term_count: int


def term(log: Any, player: Player, price: int, amount: Any) -> Ints:
    note(log, price, amount)
    return player.prices[price] * amount


def note(log: Any, price: int, amount: Any) -> None:
    if log is not None:
        log.prices[log.count], log.amounts[log.count] = price, as_ints(amount)
        log.count += 1


def share_terms(log: Any) -> None:
    """The terms so far belong to every move until `drop_terms`."""
    if log is not None:
        log.shared = log.count


def drop_terms(log: Any) -> None:
    if log is not None:
        log.count, log.shared = 0, 0


def consider(log: Any, best: Choice, worth: Ints, move: Ints, legal: Mask) -> Choice:
    if log is not None:
        worth = with_noise(log, worth, as_ints(move), legal)
    wins = legal & (worth >= best.worth)
    return Choice(where(wins, worth, best.worth), where(wins, move, best.move))


def no_choice() -> Choice:
    return Choice(as_ints(WORST - 1), as_ints(0))


@out_of_line
def with_noise(log: Log, worth: Ints, move: Ints, legal: Mask) -> Ints:
    lanes = log.noted & to_bits(legal)
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        write_option(log, lane, in_lane(move, lane), in_lane(worth, lane))
    log.count = log.shared
    return worth + log.noise[as_ints(scramble(log.key + as_words(move) * 0x9E3779B9) >> 24)]


def write_option(log: Log, lane: int, move: int, worth: int) -> None:
    option, number, place = at(Option, log.options, log.option_count), log.decision_of[lane], log.term_count
    option.decision, option.first_term, option.move, option.worth = number, place, move, worth
    decision = at(Decision, log.decisions, number)
    decision.worth = max(decision.worth, worth)
    columns, values, first_column = log.columns, log.values, number * log.price_count
    for index in range(log.count):
        amount = by_lane(log.amounts)[index][lane]
        at(Column, columns, place).value, at(Amount, values, place).value = first_column + log.prices[index], amount
        place += amount != 0
    log.option_count, log.term_count = log.option_count + 1, place


def begin_decision(log: Log, player: Player, game: Turn, mind: BotContext, most_options: int) -> None:
    log.key, log.price_count = random_words(mind), len(player.prices)
    has_room = max(log.term_count, log.option_count) + len(log.decision_of) * most_options * MOST_TERMS < log.room
    log.noted = lanes = to_bits(game.moving) if has_room and 16 * (log.decision_count + 32) < log.room else 0
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        decision, log.decision_of[lane] = at(Decision, log.decisions, log.decision_count), log.decision_count
        decision.block, decision.seat, decision.lane, decision.worth = address_of(game), game.seat, lane, WORST
        for index in range(len(player.inputs)):
            decision.inputs[index] = by_lane(player.inputs)[index][lane]
        log.decision_count += 1


def end_decision(log: Log, move: Ints) -> None:
    lanes = log.noted
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        at(Decision, log.decisions, log.decision_of[lane]).move = in_lane(move, lane)
