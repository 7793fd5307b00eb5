"""Learning from a log of decisions, by gradient descent. Compiled.

The value network learns by TD(λ) (Sutton, 1988) what the moves that were made turned out to be worth. The glance learns
how likely each move was, for this bot or for a teacher.

A row of a table is a sum of weights, and one weight may serve many rows: a card's row has a weight for that card, and
one for each of its columns. So each step gathers the rows' gradients by weight, and then adds the rows up again.
"""

from bigday_agents.any_game.choice import Decision, Log
from bigday_agents.any_game.network import (
    HEAD_ROWS,
    PIECES,
    Head,
    Row,
    SecondRow,
    Transposed,
    add_row,
    add_rows,
    add_to_rows,
    back_through_head,
    back_through_rectifier,
    dot,
    exponential,
    logistic,
    output,
    rectify,
    transpose,
)
from bigday_agents.any_game.reading import Index, Term
from bigday_sim.compiler.layout import Address, Single, Struct, array
from bigday_sim.compiler.pointers import address_of, at, clear, local, out_of_line
from bigday_sim.core.turn import MAX_MOVES

MOMENTUM, PEAK_DECAY = 0.9, 0.998
"""For Adamax (Kingma and Ba, 2015)."""
SMALLEST_PEAK, NUDGE = 1e-3, 1e-20
"""The nudge keeps an idle weight's momentum out of the subnormal numbers, which are very slow."""
BIAS = HEAD_ROWS
"""The weight that every position has once."""


class Sparse(Struct):
    """A matrix, row by row."""

    rows: int
    starts: Address
    terms: Address


class Pace(Struct):
    """For one weight."""

    mean: Single
    """Of its input. Steps are taken as if that were 0, which makes them far more useful."""
    step: Single


class Network(Struct):
    table: Address
    gradients: Address
    """By row of the table. The rest are by weight."""
    weights: Address
    momenta: Address
    peaks: Address
    paces: Address
    rate: float
    examples: int
    """Since the last step."""
    steps: int


class Descent(Struct):
    log: Log
    order: Address
    """The indices of the decisions, shuffled."""
    returns: Address
    """By trajectory: at first, what its game turned out to be worth."""
    trace_decay: float
    decision_cost: float
    for_points: bool
    batch: int
    by_row: Sparse
    by_weight: Sparse
    value: Network
    glance: Network
    zeros: Row
    transposed: Transposed
    odds: list[float] = array(MAX_MOVES)


class Return(Struct):
    value: Single


def set_targets(descent: Descent) -> None:
    """What a move that was made only to explore cost is put back, so that the targets are those of its usual play."""
    log = descent.log
    for index in range(log.decision_count - 1, -1, -1):
        decision = at(Decision, log.decisions, index)
        later = at(Return, descent.returns, decision.trajectory)
        decision.target = later.value
        surprise = later.value - decision.worth
        later.value = decision.usual_worth + descent.trace_decay * surprise - descent.decision_cost


def descend(descent: Descent) -> None:
    """Learn once from each decision of the log."""
    log, head = descent.log, at(Head, descent.value.table)
    transpose(head, descent.transposed)
    for place in range(log.decision_count):
        decision = at(Decision, log.decisions, at(Index, descent.order, place).value)
        terms = address_of(at(Term, log.terms, decision.first_term))
        if decision.move_terms:
            _learn_value(descent, decision, terms)
        if decision.legal_terms:
            _learn_glance(descent, decision, terms)
        is_last = place == log.decision_count - 1
        if descent.value.examples >= (1 if is_last else descent.batch):
            _step(descent, descent.value)
            transpose(head, descent.transposed)
        if descent.glance.examples >= (1 if is_last else descent.batch):
            _step(descent, descent.glance)


def fill_tables(descent: Descent) -> None:
    _fill_table(descent, descent.value)
    _fill_table(descent, descent.glance)


def _learn_value(descent: Descent, decision: Decision, terms: Address) -> None:
    value = descent.value
    sums, back, second = local(Row), local(Row), local(SecondRow)
    head, count = at(Head, value.table), decision.position_terms + decision.move_terms
    add_rows(sums, descent.zeros, value.table, terms, count)
    found = output(head, sums, second)
    worth = decision.banked + found if descent.for_points else logistic(found)
    target = decision.target if descent.for_points else max(min(decision.target, 1.0), 0.0)
    back_through_head(head, descent.transposed, at(Head, value.gradients), sums, second, target - worth, back)
    add_to_rows(value.gradients, terms, count, back)
    value.examples += 1


def _learn_glance(descent: Descent, decision: Decision, terms: Address) -> None:
    glance, odds, sums, back = descent.glance, descent.odds, local(Row), local(Row)
    moves = address_of(at(Term, terms, decision.position_terms + decision.move_terms))
    add_rows(sums, descent.zeros, glance.table, terms, decision.position_terms)
    rectify(sums)
    highest, total = -1e30, 0.0
    for index in range(decision.legal_terms):
        odds[index] = dot(sums, at(Row, glance.table, at(Term, moves, index).row))
        highest = max(highest, odds[index])
    for index in range(decision.legal_terms):
        odds[index] = exponential(odds[index] - highest)
        total += odds[index]
    clear(back)
    for index in range(decision.legal_terms):
        move = at(Term, moves, index)
        _learn_move(glance, move.row, sums, move.amount - odds[index] / total, back)
    back_through_rectifier(back, sums)
    add_to_rows(glance.gradients, terms, decision.position_terms, back)
    glance.examples += 1


def _learn_move(glance: Network, row: int, sums: Row, error: float, back: Row) -> None:
    add_row(back, at(Row, glance.table, row), error)
    add_row(at(Row, glance.gradients, row), sums, error)


@out_of_line
def _step(descent: Descent, network: Network) -> None:
    gradient, of_bias, drift = local(Row), local(Row), local(Row)
    _product(descent, descent.by_weight, BIAS, network.gradients, of_bias)
    clear(drift)
    for index in range(descent.by_weight.rows):
        pace, weight = at(Pace, network.paces, index), at(Row, network.weights, index)
        momentum, peak = at(Row, network.momenta, index), at(Row, network.peaks, index)
        _product(descent, descent.by_weight, index, network.gradients, gradient)
        add_row(gradient, of_bias, -pace.mean)
        for piece in range(PIECES):
            slope = gradient.pieces[piece]
            momentum.pieces[piece] = MOMENTUM * momentum.pieces[piece] + (1 - MOMENTUM) * slope + NUDGE
            peak.pieces[piece] = max(max(PEAK_DECAY * peak.pieces[piece], abs(slope)), SMALLEST_PEAK)
            change = network.rate * pace.step * momentum.pieces[piece] / peak.pieces[piece]
            weight.pieces[piece] += change
            drift.pieces[piece] += change * pace.mean
    add_row(at(Row, network.weights, BIAS), drift, -1.0)
    _fill_table(descent, network)
    network.examples = 0
    network.steps += 1


@out_of_line
def _fill_table(descent: Descent, network: Network) -> None:
    for row in range(descent.by_row.rows):
        _product(descent, descent.by_row, row, network.weights, at(Row, network.table, row))
        clear(at(Row, network.gradients, row))


def _product(descent: Descent, matrix: Sparse, row: int, rows: Address, result: Row) -> None:
    start, end = at(Index, matrix.starts, row).value, at(Index, matrix.starts, row + 1).value
    add_rows(result, descent.zeros, rows, address_of(at(Term, matrix.terms, start)), end - start)
