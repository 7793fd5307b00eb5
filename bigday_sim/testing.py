"""Checks that a game keeps the harness's contract."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from bigday_sim.batch import Batch
from bigday_sim.compiler.layout import Memory, allocate, duplicate, raw_bytes
from bigday_sim.core.game import Game, Setup
from bigday_sim.core.luck import Luck
from bigday_sim.core.scalar.lift import CUT_OFF, LiftedMechanics
from bigday_sim.core.turn import Event
from bigday_sim.core.view import View
from bigday_sim.kit.leaks import leak_in
from bigday_sim.kit.recall import impossible_deal
from bigday_sim.loading.load_rules import RulesLike, load_rules
from bigday_sim.records.match import Match
from bigday_sim.records.record import Record, read_record
from bigday_sim.rules.document import Rules

__all__ = ["check_game"]

MAX_MOVES_IN_A_GAME = 20_000
WRITTEN_DOWN, SEARCHED_FOR_LEAKS, MOST_STEPS_SEARCHED = 3, 12, 200
DIFFERS = "a game alone differs from the same game in a batch"


def check_game(
    game: str | Game,
    rules: RulesLike = None,
    *,
    games: int = 100,
    seed: int = 0,
    changes: Mapping[str, Any] | None = None,
    open_setup: bool = False,
) -> None:
    """Play random games at every number of players, and raise AssertionError at the first broken promise.

    Masks must match the moves. Games must end, with one whole win. A game must be the same alone as among
    others, and as its record reads back. Nothing that a bot sees may depend on dice not yet rolled, or on
    another seat's secrets, and a search must not deal the secrets in a way that its seat could rule out. A game with no
    secrets and no chance after its set-up may be keeping a shuffled deck in its state, so it passes only with
    `open_setup`.
    """
    checked = load_rules(rules, game, changes)
    for players in checked.game.players:
        batch = Batch(games, players, seed=seed, rules=checked)
        histories = _play_at_random(batch, np.random.default_rng(seed))
        _require(np.allclose(batch.wins.sum(axis=1), 1), "the shares of a win do not add up to 1", batch.view(0))
        for number in range(games - 1, -1, -max(games // WRITTEN_DOWN, 1)):
            _check_alone(checked, seed, number, histories[number], batch.view(number))
        records = (_replayed(checked, players, seed, number, histories[number]).record for number in range(games))
        may_leak = isinstance(checked.game.mechanics, LiftedMechanics) and checked.game.mechanics.hide
        for record in islice(records, SEARCHED_FOR_LEAKS if may_leak else 0):
            _check_secrets(record, seed)
        records = (_replayed(checked, players, seed, number, histories[number]).record for number in range(games))
        _require(
            open_setup or not _may_store_a_shuffle(checked.for_players(players), records),
            "chance comes only before the first move, and nothing is secret. If a shuffled deck is kept in the state, "
            "every bot can read it: use zone() and draw(). If players do see the whole set-up, pass open_setup=True",
            batch.view(0),
        )


def _require(holds: Any, promise: str, view: View) -> None:
    if not holds:
        raise AssertionError(f"At {view.players} players, {promise}:\n{view}")


def _play_at_random(batch: Batch, rng: np.random.Generator) -> list[list[int]]:
    histories: list[list[int]] = [[] for _ in range(batch.size)]
    while not batch.done.all():
        stuck = (batch.seat >= 0) & ~batch.moving
        _require(not stuck.any(), "a player has no legal move", batch.view(int(stuck.argmax())))
        movers, legal = np.flatnonzero(batch.moving), batch.legal
        view = batch.view(sampled := int(rng.choice(movers)))
        _require(
            [move.id for move in view.moves] == np.flatnonzero(legal[sampled]).tolist(),
            "the mask and the moves differ",
            view,
        )
        _require(len({move.text for move in view.moves}) == len(view.moves), "two moves have one name", view)
        _require(len(histories[sampled]) < MAX_MOVES_IN_A_GAME, "a game does not end", view)
        moves = batch.nth_legal(rng.integers(np.maximum(batch.legal_counts, 1)))
        for game in movers.tolist():
            histories[game].append(int(moves[game]))
        batch.step(moves)
    return histories


def _replayed(rules: Rules, players: int, seed: int, number: int, history: list[int]) -> Match:
    match = Match(rules, [None] * players, seed, number)
    view = match.play_on()
    for move in history:
        named = [each for each in view.moves if each.id == move]
        _require(named, DIFFERS, view)
        view = match.move(named[0])
    return match


def _check_secrets(record: Record, seed: int) -> None:
    rng, notation = np.random.default_rng(seed), record.rules.game.notation
    for step in record.steps[:MOST_STEPS_SEARCHED]:
        values = None if step.move else notation.read_chance(step.before, step.text.casefold().split())
        leak = leak_in(step.before, values, rng)
        _require(not leak, str(leak), step.before)
        if step.before.game_setup.has_secrets:
            slip = impossible_deal(step.before, [step.move.id] if step.move else values or [], rng)
            _require(not slip, str(slip), step.before)


def _may_store_a_shuffle(setup: Setup, records: Iterator[Record]) -> bool:
    if not isinstance(setup.game.mechanics, LiftedMechanics) or setup.has_secrets:
        return False
    has_chance = False
    for by_chance in ([step.move is None for step in record.steps] for record in records):
        if by_chance != sorted(by_chance, reverse=True):
            return False
        has_chance |= any(by_chance)
    return has_chance


def _check_alone(rules: Rules, seed: int, number: int, history: list[int], in_batch: View) -> None:
    match = _replayed(rules, in_batch.players, seed, number, history)
    view = match.position
    _require(view.to_dict() == in_batch.to_dict(), DIFFERS, view)
    _require(rules.game.scoring.endings[view.block_outcome["ending"][0, 0]] != CUT_OFF, "a game does not end", view)

    with TemporaryDirectory() as folder:
        Path(folder, "game.txt").write_text(match.record.to_text(), encoding="utf-8")
        reread = read_record(Path(folder, "game.txt"), game=rules.game)
    _require(reread.position.to_dict() == view.to_dict(), "a game differs from its own record", view)
    for step in match.record.steps:
        if step.move is None:
            _require(_draws_in_secret(step.before), "drawing dice or cards changes what bots can see", step.before)


def _draws_in_secret(view: View) -> bool:
    """Only `draw` is shown the luck. If it leaves the state and the rules alone, nothing else can know it."""
    state, rules, luck = duplicate(view.block_state), duplicate(view.game_setup.packed), allocate(Luck)
    luck["key"] = 0x9E3779B9
    view.game_setup.kernel("draw")(state, rules, luck, allocate(Event))
    return _same(state, view.block_state) and _same(rules, view.game_setup.packed)


def _same(first: Memory, second: Memory) -> bool:
    return np.array_equal(raw_bytes(first), raw_bytes(second))
