"""Joins a user's functions to the harness's: arguments for moves, draws, and choices that are sealed. Compiled."""

from dataclasses import dataclass, replace
from typing import Any

from bigday_sim.compiler.lanes import lowest_bit
from bigday_sim.compiler.pointers import address_of, read_only
from bigday_sim.core.game import Kernel
from bigday_sim.core.scalar.rules import ScalarRules, Secrecy
from bigday_sim.core.scalar.state import MAX_STEPS
from bigday_sim.kit import draws, knowledge, secrets
from bigday_sim.kit.card_state import EVERYONE, zone_at
from bigday_sim.kit.declarations import ZoneLayout


@dataclass(frozen=True)
class Callbacks:
    drawn: Kernel
    revealed: Kernel


def no_rolled(game: Any, rules: Any, faces: Any) -> None:
    raise ValueError("the game rolls dice, so simple_game needs its `rolled` function")


def moves_in_use(game: Any, rules: Any) -> int:
    return rules.kit_tables.choices


def standing_for(users: Kernel, wrapper: Kernel) -> Kernel:
    """Mark a wrapper, so that an error names the user's function."""
    wrapper.stands_for = getattr(users, "stands_for", users)  # type: ignore[attr-defined]
    return wrapper


def with_arguments(given: ScalarRules) -> ScalarRules:
    make, allows = given.play, given.legal

    def play(game: Any, rules: Any, move: int) -> None:
        make(game, rules, rules.moves[move])

    def legal(game: Any, rules: Any, move: int) -> bool:
        return rules.kit_tables.possible[move] != 0 and bool(allows(game, rules, rules.moves[move]))

    return replace(given, play=standing_for(make, play), legal=standing_for(allows, legal))


def with_cards_and_secrets(given: ScalarRules, callbacks: Callbacks, layout: ZoneLayout) -> ScalarRules:
    points = given.score

    def score(game: Any, rules: Any, seat: int) -> Any:
        return game.final_scores[seat] if game.is_blanked and game.over else points(game, rules, seat)

    def hide(game: Any, rules: Any, seat: int) -> None:
        if game.is_blanked:
            return
        if game.over:
            for each in range(game.players):
                game.final_scores[each] = points(read_only(game), rules, each)
        secrets.hide(game, rules, seat)

    extended = replace(
        given,
        start=standing_for(given.start, _starting(given.start, layout)),
        play=standing_for(given.play, _sealing(given.play, callbacks.revealed)),
        score=standing_for(points, score),
        settle=_settling(callbacks.drawn),
        secrecy=Secrecy(hide, secrets.redeal, secrets.guard, secrets.guard_guesses, given.play),
    )
    if not layout.zones:
        return extended
    return replace(extended, pick_card=draws.pick_card, take_card=draws.take_card)


def _starting(begin: Kernel, layout: ZoneLayout) -> Kernel:
    zones, zone_size = layout.zones, layout.zone_size
    beliefs_offset, belief_size = layout.beliefs_offset, layout.belief_size

    def start(game: Any, rules: Any) -> None:
        shelves = game.kit_shelves
        game.zone_count, game.zone_size = zones, zone_size
        shelves.offset, shelves.belief_size = beliefs_offset, belief_size
        for index in range(zones):
            zone = zone_at(game, index)
            zone.index, zone.offset = index, address_of(zone) - address_of(game)
            zone.kinds, zone.viewers = rules.kit_tables.kinds, rules.kit_tables.viewers[index]
            if zone.viewers != EVERYONE:
                zone.slot = shelves.slots
                shelves.slots += 1
        begin(game, rules)
        for index in range(zones):  # No chance and no choice has come yet, so everyone knows where each card is.
            knowledge.show(game, index, EVERYONE)

    return start


def _sealing(make: Kernel, revealed: Kernel) -> Kernel:
    def play(game: Any, rules: Any, move: int) -> None:
        together, mover = game.sealing_seats, game.seat
        game.sealed_moves[mover] = move
        game.unsealed_seats &= ~(1 << mover)
        if game.unsealed_seats:
            return
        game.sealing_seats = 0
        first, last = (0, game.players - 1) if together else (mover, mover)
        for seat in range(first, last + 1):
            chosen, game.sealed_moves[seat] = game.sealed_moves[seat], 0
            game.seat = seat
            make(game, rules, chosen)
        if together:
            revealed(game, rules)

    return play


def _settling(drawn: Kernel) -> Kernel:
    def settle(game: Any, rules: Any) -> None:
        for _ in range(MAX_STEPS):
            draws.skip_idle_draws(game)
            if game.owners_must_look:
                knowledge.let_owners_look(game)
            if game.over or game.draws_due or not game.draws_asked:
                if game.unsealed_seats and not game.unsealed_seats >> game.seat & 1:
                    game.seat = lowest_bit(game.unsealed_seats + 0)
                return
            game.draws_asked = 0
            drawn(game, rules)
        raise ValueError("`drawn` keeps drawing from an empty zone; look at its size first")

    return settle
