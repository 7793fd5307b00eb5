"""Trying moves at random, and noting how each price sways the choice, for the learner. Compiled, on lanes.

A move's worth is a sum of terms, each a price times an amount. A game writes that sum once, with `term`. Given None for
its log, it compiles to the bare sum, and plays at full speed.
"""

from typing import Any, NamedTuple

from bigday_agents.learning.network import LOGIT, UNIT, Player
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.lanes import as_floats, as_ints, as_words, count_bits, in_lane, lowest_bit, to_bits, where
from bigday_sim.compiler.layout import Address, Floats, Ints, Mask, Short, Single, Struct, Words, array
from bigday_sim.compiler.pointers import address_of, at, by_lane, out_of_line
from bigday_sim.core.bot_context import BotContext, random_words
from bigday_sim.core.luck import scramble
from bigday_sim.core.turn import MAX_MOVES, Turn

MOST_INPUTS, NOISE_LEVELS = 256, 256
MOST_PRICES = 4 * MAX_MOVES
"""A move of a user's game may need prices of its own, for its kind and for its arguments."""
MOST_TERMS = 64
"""For one move."""
TERM_ROOM = 8192
"""For all the moves of one decision."""
WORST = -32767
LOWEST_LOGIT = -16.0
NO_GROUP = MAX_MOVES


class Choice(NamedTuple):
    worth: Ints
    move: Ints


class Decision(Struct):
    block: Address
    seat: Short
    lane: Short
    move: Short


class Entry(Struct):
    value: Single


class Terms(Struct):
    """A run of terms, and what each unit of their amounts adds to the two gradients."""

    first: int
    end: int
    of_choice: Floats
    of_bonus: Floats


class Option(Struct):
    """A move that is legal in some game of the block."""

    move: int
    group: int
    """The terms that it shares with others."""
    legal: Mask
    worth: Ints
    odds: Floats
    bonus: Floats
    terms: Terms


class Notes(Struct):
    """What is written down about the decision in hand, and where its gradients go.

    The gradients are by the network's outputs. One is of the logarithm of the chosen move's chance, and the other is of
    the mean bonus: the `pay` for the move, and the `entropy` times its surprise.
    """

    entropy: Single
    pay: list[Single] = array(MAX_MOVES)
    centre: list[Single] = array(MOST_INPUTS)
    """It is taken off the inputs."""
    logits_per_output: list[Single] = array(MOST_PRICES)
    room: int
    count: int
    """Of decisions. Each has a row in the next four arrays."""
    decisions: Address
    inputs: Address
    choice_gradients: Address
    bonus_gradients: Address

    price_count: int
    option_count: int
    group_count: int
    group: int
    first_term: int
    """Of the move that is being priced."""
    term_count: int
    prices: list[Short] = array(TERM_ROOM)
    amounts: list[Ints] = array(TERM_ROOM)
    options: list[Option] = array(MAX_MOVES)
    groups: list[Terms] = array(MAX_MOVES + 1)
    of_choice: list[Floats] = array(MOST_PRICES)
    of_bonus: list[Floats] = array(MOST_PRICES)


class Log(Struct):
    noise: list[Short] = array(NOISE_LEVELS)
    """Quantiles of the Gumbel distribution: the best of noisy worths is then a draw from their softmax."""
    key: Words
    moving: Mask
    notes: Address
    """0 for a bot that makes mistakes and does not learn."""
    is_noting: bool


def term(log: Any, player: Player, price: int, amount: Any) -> Ints:
    note(log, price, amount)
    return player.prices[price] * amount


def note(log: Any, price: int, amount: Any) -> None:
    if log is not None:  # noqa: SIM102 - Numba drops a branch only if it tests for None and nothing else
        if log.is_noting:
            notes = at(Notes, log.notes)
            place = notes.term_count & TERM_ROOM - 1
            notes.prices[place], notes.amounts[place], notes.term_count = price, as_ints(amount), place + 1


def share_terms(log: Any) -> None:
    """The terms since the last move belong to every move until `drop_terms`."""
    if log is not None:  # noqa: SIM102
        if log.is_noting:
            notes = at(Notes, log.notes)
            notes.group, notes.group_count = notes.group_count, notes.group_count + 1
            group = notes.groups[notes.group]
            group.of_choice, group.of_bonus = 0, 0
            end_terms(notes, group)


def drop_terms(log: Any) -> None:
    if log is not None:  # noqa: SIM102
        if log.is_noting:
            notes = at(Notes, log.notes)
            notes.group, notes.term_count = NO_GROUP, notes.first_term


def end_terms(notes: Notes, terms: Terms) -> None:
    terms.first, terms.end, notes.first_term = notes.first_term, notes.term_count, notes.term_count


def consider(log: Any, best: Choice, worth: Ints, move: Ints, legal: Mask) -> Choice:
    """With a log, `move` must be the same in every lane."""
    if log is not None:
        worth = with_noise(log, worth, in_lane(as_ints(move), 0), legal)
    wins = legal & (worth >= best.worth)
    return Choice(where(wins, worth, best.worth), where(wins, move, best.move))


def no_choice() -> Choice:
    return Choice(as_ints(WORST - 1), as_ints(0))


@out_of_line
def with_noise(log: Log, worth: Ints, move: int, legal: Mask) -> Ints:
    is_open = to_bits(log.moving & legal) != 0
    if log.is_noting:
        notes = at(Notes, log.notes)
        if is_open:
            option = notes.options[notes.option_count]
            option.move, option.group, option.legal, option.worth = move, notes.group, legal, worth
            notes.option_count += 1
            end_terms(notes, option.terms)
        notes.term_count = notes.first_term
    if not is_open:
        return worth
    return worth + log.noise[as_ints(scramble(log.key + as_words(move) * 0x9E3779B9) >> 24)]


def begin_decision(log: Log, player: Player, game: Turn, mind: BotContext, most_options: int) -> None:
    log.key, log.moving, log.is_noting = random_words(mind), game.moving, False
    if not log.notes:
        return
    notes = at(Notes, log.notes)
    if notes.count + WIDTH > notes.room or most_options * MOST_TERMS > TERM_ROOM:
        return
    log.is_noting, notes.price_count, notes.group = True, len(player.prices), NO_GROUP
    notes.option_count, notes.group_count, notes.first_term, notes.term_count = 0, 0, 0, 0
    lanes, row, inputs = to_bits(game.moving), notes.count, by_lane(player.inputs)
    while lanes:
        lane, lanes = lowest_bit(lanes) & WIDTH - 1, lanes & (lanes - 1)
        decision, entries = at(Decision, notes.decisions, row), address_of(at(Entry, notes.inputs, row * len(inputs)))
        decision.block, decision.seat, decision.lane = address_of(game), game.seat, lane
        for index in range(len(inputs)):
            at(Entry, entries, index).value = inputs[index][lane] * (1 / UNIT) - notes.centre[index]
        row += 1


def end_decision(log: Log, move: Ints) -> None:
    if log.is_noting:
        notes = at(Notes, log.notes)
        weigh_options(notes, move)
        for price in range(notes.price_count):
            notes.of_choice[price], notes.of_bonus[price] = 0, 0
        for number in range(notes.option_count):
            add_terms(notes, notes.options[number].terms)
        for number in range(notes.group_count):
            add_terms(notes, notes.groups[number])
        write_rows(notes, to_bits(log.moving), move)
        notes.count += count_bits(to_bits(log.moving))


def weigh_options(notes: Notes, chosen: Ints) -> None:
    """Finds the two gradients by each move's logit."""
    best, total, mean_bonus = as_ints(WORST), as_floats(1e-9), as_floats(0)
    for number in range(notes.option_count):
        option = notes.options[number]
        best = max(best, where(option.legal, option.worth, WORST))
    for number in range(notes.option_count):
        option = notes.options[number]
        logit = min(max((as_floats(option.worth) - best) * (1 / LOGIT), LOWEST_LOGIT), 0.0)
        option.odds = where(option.legal, exponential(logit), 0.0)
        option.bonus = notes.pay[option.move] - notes.entropy * logit
        total, mean_bonus = total + option.odds, mean_bonus + option.odds * option.bonus
    share = 1 / total
    for number in range(notes.option_count):
        option = notes.options[number]
        chance, terms, group = option.odds * share, option.terms, notes.groups[option.group]
        terms.of_choice = as_floats(chosen == option.move) - chance
        terms.of_bonus = chance * (option.bonus - mean_bonus * share)
        group.of_choice, group.of_bonus = group.of_choice + terms.of_choice, group.of_bonus + terms.of_bonus


def exponential(logit: Floats) -> Floats:
    """From LOWEST_LOGIT to 0. It is the 64th power of a short series."""
    small = logit * (1 / 64)
    power = 1 + small * (1 + small * 0.5)
    for _ in range(6):
        power *= power
    return power


def add_terms(notes: Notes, terms: Terms) -> None:
    of_choice, of_bonus = terms.of_choice, terms.of_bonus
    for place in range(terms.first, terms.end):
        price, amount = notes.prices[place], as_floats(notes.amounts[place])
        notes.of_choice[price] += of_choice * amount
        notes.of_bonus[price] += of_bonus * amount


def write_rows(notes: Notes, lanes: int, move: Ints) -> None:
    row, count = notes.count, min(notes.price_count, MOST_PRICES)
    for price in range(count):
        notes.of_choice[price] *= notes.logits_per_output[price]
        notes.of_bonus[price] *= notes.logits_per_output[price]
    while lanes:
        lane, lanes = lowest_bit(lanes) & WIDTH - 1, lanes & (lanes - 1)
        at(Decision, notes.decisions, row).move = in_lane(move, lane)
        choice_row = address_of(at(Entry, notes.choice_gradients, row * count))
        bonus_row = address_of(at(Entry, notes.bonus_gradients, row * count))
        for price in range(count):
            at(Entry, choice_row, price).value = by_lane(notes.of_choice)[price][lane]
            at(Entry, bonus_row, price).value = by_lane(notes.of_bonus)[price][lane]
        row += 1
