"""What a seat sees of a position, and of the position that a move would lead to. Compiled for each game.

A move is tried on a copy whose secrets have been made up from what the seat sees, so it gives nothing away. A trial
is given up if the rules read a zone of made-up cards, since that would show only one of many outcomes. It stops before
any card is drawn. If the move rolls dice, it is tried with the lowest faces and again with the highest,
which between them show what the move keeps and what it risks.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

from bigday_sim.compiler.layout import Address, Short, Struct, array, struct_named
from bigday_sim.compiler.pointers import address_of, at, clear, copy_bytes, local, out_of_line, read_only, size_of
from bigday_sim.core.game import Kernel
from bigday_sim.core.scalar.rules import MAX_SCORE, ScalarRules, Secrecy, nothing
from bigday_sim.core.scalar.state import Faces
from bigday_sim.core.turn import MAX_PLAYERS

MOST_SEAT_FIELDS = 16
LOWEST_ROLL, HIGHEST_ROLL = range(2)
NO_SECRECY = Secrecy(nothing, nothing, nothing, nothing, nothing)


class Summary(Struct):
    """What every game has. Seats are counted from the one that looks."""

    seat: Short
    next_seat: Short
    """One more than the seat that moves next, or 0 if the game is over."""
    result: Short
    """1 if the game is won, -1 if it is lost, and otherwise 0."""
    lead: Short
    dice_rolled: Short
    draws_due: Short
    is_untried: Short
    """Whether the trial was given up, or the rules failed in it, which made-up secrets can cause."""
    scores: list[Short] = array(MAX_PLAYERS)
    seats_named: list[Short] = array(MOST_SEAT_FIELDS)
    """For each of the game's fields that may hold a seat: one more than that seat, or 0."""


class Trials(Struct):
    rules: Address
    has_secrets: bool
    seat_fields: list[int] = array(MOST_SEAT_FIELDS)
    """Their offsets in the game's state."""
    seat_field_count: int
    seat: int
    imagined: Address
    """The game with its secrets made up."""
    before: Address
    """A glimpse, as is the next."""
    after: Address


class Field(Struct):
    value: int


@dataclass(frozen=True)
class GlimpseKernels:
    glimpse: type
    """A `summary`, and then the `game`."""
    look: Kernel
    """`(trials, game, key)` fills in `before` and `imagined`. `game` is an address, and `key` is a random word."""
    try_move: Kernel
    """`(trials, move, roll)` fills in `after`."""


@cache
def glimpse_kernels(scalar: ScalarRules) -> GlimpseKernels:
    state, packed, rolled, settle = scalar.state, scalar.rules, scalar.rolled, scalar.settle
    glimpse = struct_named("Glimpse", {"summary": Summary, "game": state})
    play = scalar.secrecy.play_unsealed if scalar.secrecy else scalar.play
    secrecy = scalar.secrecy or NO_SECRECY
    redeal, guard_guesses, conceal = secrecy.redeal, secrecy.guard_guesses, _concealing(scalar, secrecy.hide)

    def look(trials: Trials, game: Address, key: int) -> None:
        before: Any = at(glimpse, trials.before)
        rules: Any = read_only(at(packed, trials.rules))
        copy_bytes(address_of(before.game), game, size_of(state))
        trials.seat = before.game.seat
        clear(before.summary)
        if trials.has_secrets:
            conceal(trials, before, rules)
        copy_bytes(trials.imagined, address_of(before.game), size_of(state))
        redeal(at(state, trials.imagined), rules, key)
        if trials.has_secrets:
            guard_guesses(at(state, trials.imagined), rules, trials.seat)
        else:  # A search may have blanked a pile whose cards the seat can work out.
            copy_bytes(address_of(before.game), trials.imagined, size_of(state))
            conceal(trials, before, rules)

    def carry_out(trials: Trials, after: Any, move: int, roll: int) -> None:
        game, faces = after.game, local(Faces)
        rules: Any = read_only(at(packed, trials.rules))
        play(game, rules, move)
        settle(game, rules)
        if game.dice_due and not (game.over or game.draws_due):
            clear(faces)
            for die in range(game.dice_due):
                faces.values[die] = game.sides_due[die] if roll == HIGHEST_ROLL else 1
            after.summary.dice_rolled, game.dice_due = game.dice_due, 0
            rolled(game, rules, faces.values)
            settle(game, rules)
        conceal(trials, after, rules)

    def try_move(trials: Trials, move: int, roll: int) -> None:
        after: Any = at(glimpse, trials.after)
        copy_bytes(address_of(after.game), trials.imagined, size_of(state))
        clear(after.summary)
        try:
            carry_out(trials, after, move, roll)
        except Exception:
            copy_bytes(trials.after, trials.before, size_of(glimpse))
            after.summary.is_untried = True

    return GlimpseKernels(glimpse, look, try_move)


def _concealing(scalar: ScalarRules, hide: Kernel) -> Kernel:
    score = scalar.score

    def visible_score(game: Any, rules: Any, seat: int) -> int:
        try:
            return max(min(int(score(game, rules, seat)), MAX_SCORE), -MAX_SCORE)
        except Exception:  # It needs a card that has been blanked.
            return 0

    @out_of_line
    def conceal(trials: Trials, glimpse: Any, rules: Any) -> None:
        game = glimpse.game
        if trials.has_secrets:
            hide(game, rules, trials.seat)
        for place in range(game.players):
            seat = _seat_after(trials.seat, place, game.players)
            glimpse.summary.scores[place] = visible_score(read_only(game), rules, seat)
        _summarise(trials, glimpse.summary, game)

    return conceal


def _summarise(trials: Trials, summary: Summary, game: Any) -> None:
    summary.seat, summary.draws_due = trials.seat, game.draws_due
    if game.players > 1:
        best_rival = summary.scores[1]
        for place in range(2, game.players):
            best_rival = max(best_rival, summary.scores[place])
        summary.lead = summary.scores[0] - best_rival
    if game.over:
        summary.result = max(min(summary.lead, 1), -1)
    else:
        summary.next_seat = _counted_from(trials.seat, game.seat, game.players)
    for index in range(trials.seat_field_count):
        named = at(Field, address_of(game) + trials.seat_fields[index]).value
        summary.seats_named[index] = _counted_from(trials.seat, named, game.players)


def _seat_after(seat: int, places: int, players: int) -> int:
    return seat + places if seat + places < players else seat + places - players


def _counted_from(viewer: int, seat: int, players: int) -> int:
    if not 0 <= seat < players:
        return 0
    return 1 + (seat - viewer if seat >= viewer else seat - viewer + players)
