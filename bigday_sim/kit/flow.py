"""Joins a user's functions to the harness's: arguments for moves, draws, and choices that are sealed. Compiled."""

from dataclasses import dataclass, replace
from typing import Any

from bigday_sim.compiler.lanes import lowest_bit
from bigday_sim.compiler.pointers import address_of, read_only
from bigday_sim.core.game import Kernel
from bigday_sim.core.scalar.rules import ScalarRules
from bigday_sim.core.scalar.state import MAX_STEPS
from bigday_sim.kit import secrets, zones


@dataclass(frozen=True)
class Callbacks:
    drawn: Kernel
    revealed: Kernel


def no_rolled(game: Any, rules: Any, faces: Any) -> None:
    raise ValueError("the game rolls dice, so simple_game needs its `rolled` function")


def standing_for(users: Kernel, wrapper: Kernel) -> Kernel:
    """So that an error names the user's function."""
    wrapper.stands_for = getattr(users, "stands_for", users)  # type: ignore[attr-defined]
    return wrapper


def with_choices(given: ScalarRules) -> ScalarRules:
    """A game may lower `game.choices`, to say that no later move can be legal."""
    begin = given.start

    def start(game: Any, rules: Any) -> None:
        game.choices = rules.kit_tables.choices
        begin(game, rules)

    return replace(given, start=standing_for(begin, start), choices=lambda game, rules: game.choices)


def with_arguments(given: ScalarRules) -> ScalarRules:
    make, allows = given.play, given.legal

    def play(game: Any, rules: Any, move: int) -> None:
        make(game, rules, rules.moves[move])

    def legal(game: Any, rules: Any, move: int) -> bool:
        return rules.kit_tables.possible[move] != 0 and bool(allows(game, rules, rules.moves[move]))

    return replace(given, play=standing_for(make, play), legal=standing_for(allows, legal))


def with_cards_and_secrets(given: ScalarRules, callbacks: Callbacks, zone_count: int, zone_size: int) -> ScalarRules:
    begin, make, points, drawn, revealed = given.start, given.play, given.score, callbacks.drawn, callbacks.revealed

    def start(game: Any, rules: Any) -> None:
        game.zone_count, game.zone_size = zone_count, zone_size
        for index in range(zone_count):
            zone = zones.zone_at(game, index)
            zone.index, zone.offset = index, address_of(zone) - address_of(game)
            zone.kinds, zone.viewers = rules.kit_tables.kinds, rules.kit_tables.viewers[index]
        begin(game, rules)

    def play(game: Any, rules: Any, move: int) -> None:
        together, mover = game.sealing_seats, game.seat
        game.sealed_moves[mover] = move
        game.unsealed_seats &= ~(1 << mover)
        if game.unsealed_seats:
            return
        game.sealing_seats = 0
        for seat in range(0 if together else mover, game.players if together else mover + 1):
            game.seat, move, game.sealed_moves[seat] = seat, game.sealed_moves[seat], 0
            make(game, rules, move)
        if together:
            revealed(game, rules)

    def settle(game: Any, rules: Any) -> None:
        for _ in range(MAX_STEPS):
            zones.skip_idle_draws(game)
            if game.over or game.draws_due or not game.draws_asked:
                if game.unsealed_seats and not game.unsealed_seats >> game.seat & 1:
                    game.seat = lowest_bit(game.unsealed_seats + 0)
                return
            game.draws_asked = 0
            drawn(game, rules)
        raise ValueError("`drawn` keeps drawing from an empty zone; look at its size first")

    def score(game: Any, rules: Any, seat: int) -> Any:
        return game.final_scores[seat] if game.is_blanked and game.over else points(game, rules, seat)

    def hide(game: Any, rules: Any, seat: int) -> None:
        if not game.is_blanked:
            for each in range(game.players if game.over else 0):
                game.final_scores[each] = points(read_only(game), rules, each)
            secrets.hide(game, rules, seat)

    cards: dict[str, Any] = {"pick_card": zones.pick_card, "take_card": zones.take_card} if zone_count else {}
    given = replace(
        given, start=standing_for(begin, start), play=standing_for(make, play), score=standing_for(points, score)
    )
    return replace(given, settle=settle, hide=hide, redeal=secrets.redeal, **cards)
