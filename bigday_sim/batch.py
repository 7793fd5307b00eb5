"""The batch API: thousands of games, stepped together from NumPy."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bigday_sim.base.errors import InputError, whole_number
from bigday_sim.compiler.cpu import WIDTH
from bigday_sim.compiler.layout import Memory, address, allocate
from bigday_sim.compiler.native import native
from bigday_sim.core.copies import CopiedWhole
from bigday_sim.core.game import Game
from bigday_sim.core.luck import MAX_SEED
from bigday_sim.core.positions import Positions
from bigday_sim.core.turn import MOVES_PER_WORD
from bigday_sim.core.view import View
from bigday_sim.engine import batch_kernels, loop
from bigday_sim.engine.block_runner import BlockRunner, plain_jobs, plain_results
from bigday_sim.engine.blocks import FREE
from bigday_sim.loading.load_rules import RulesLike, load_rules
from bigday_sim.rules.document import Rules

MAX_SIZE = 1_000_000


class Batch(CopiedWhole):
    """Games that the caller plays from every seat. Dice and cards happen inside `reset` and `step`.

    Not every game moves in every step: one that is over does not, and one may wait while others reroll.
    `moving`, `seat`, `done` and `legal_counts` are read-only views that each step updates in place.
    """

    def __init__(
        self,
        size: int,
        players: int | None = None,
        *,
        seed: int = 0,
        rules: RulesLike = None,
        game: str | Game | None = None,
        changes: Mapping[str, Any] | None = None,
    ) -> None:
        size, rules = whole_number("size", size, 1, MAX_SIZE), load_rules(rules, game, changes)
        runner = BlockRunner(rules.for_players(rules.game.usual_players if players is None else players), [None], 0)
        runner.load(plain_jobs(size), games_per_deal=1)
        self._attach(size, rules, runner)
        self.reset(seed)

    def __getstate__(self) -> tuple[Any, ...]:
        """With any attributes that a subclass or its user has added."""
        others = {name: value for name, value in vars(self).items() if name not in self._attached}
        return self.size, self.rules, self._runner, others

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._attach(*state[:-1])
        self._describe()
        vars(self).update(state[-1])

    def _attach(self, size: int, rules: Rules, runner: BlockRunner) -> None:
        """Make the arrays through which compiled code and the caller talk."""
        others = set(vars(self))
        self.size, self.rules = size, rules
        self._runner, self._setup, self._jobs = runner, runner.setup, runner.jobs
        self.players, self.move_count = self._setup.players, self._setup.move_count
        cells = len(self._jobs) * WIDTH
        self._moves, self._seats, self._counts, self._live = np.zeros((4, cells), np.int16)
        self._flags = np.zeros((2, cells), bool)
        self._exchange = allocate(batch_kernels.Exchange)
        for name in "moves", "seats", "counts", "live":
            self._exchange[name] = address(getattr(self, f"_{name}"))
        self.seat, self.legal_counts = (_read_only(self._seats[: self.size]), _read_only(self._counts[: self.size]))
        self.moving, self.done = _read_only(self._flags[:, : self.size])
        self._attached = {"_attached", *vars(self)} - others

    def reset(self, seed: int | None = None) -> None:
        """Start new games: deals 0 to `size` - 1 of `seed`, or with no seed the next deals of the last."""
        first = 0 if seed is not None else (int(self._jobs["first_deal"][0]) + self.size) % 2**32
        if seed is not None:
            self._runner.context["seed"] = whole_number("seed", seed, 0, MAX_SEED)
        self._jobs["first_deal"] = first + self._jobs["column"]
        self._runner.blocks["status"], self._runner.context["next_job"] = FREE, 0
        self._play()

    def step(self, moves: ArrayLike) -> None:
        """Make a move, by its id, in each moving game. If any is illegal, no game changes."""
        self._take("moves", moves)
        native(batch_kernels.accept_moves)(self._runner.context, self._exchange)
        if (game := int(self._exchange["illegal"][0])) >= 0:
            legal = ", ".join(f"{move.id} ({move})" for move in self.view(game).moves)
            raise InputError(f"Move {np.asarray(moves)[game]} is illegal in game {game}; its legal moves are {legal}.")
        self._play()

    @property
    def legal(self) -> Memory:
        """(size, move_count): True for each legal move. All False in a game that is not moving."""
        words = -(-self.move_count // MOVES_PER_WORD)
        mask = np.zeros((len(self._moves), words * MOVES_PER_WORD), bool)
        native(batch_kernels.mark_legal)(self._runner.context, mask, words)
        return mask[: self.size, : self.move_count]

    def nth_legal(self, indices: ArrayLike) -> Memory:
        """Each moving game's legal move number `indices[game]`, counted from 0. Quicker than a mask."""
        chosen = self._take("indices", indices)
        if (wrong := self.moving & ((chosen < 0) | (chosen >= self.legal_counts))).any():
            game = int(wrong.argmax())
            raise InputError(f"Game {game} has {self.legal_counts[game]} legal moves, so no number {chosen[game]}.")
        native(batch_kernels.find_nth_legal)(self._runner.context, self._exchange)
        return self._moves[: self.size].copy()

    def observe(self) -> Positions:
        """A copy of every game's position, as a NumPy bot would get it."""
        states = self._runner.states(slice(None))
        return Positions(self._setup, self._setup.hide(states, states["seat"]), *np.divmod(np.arange(self.size), WIDTH))

    def view(self, game: int) -> View:
        """Without any secrets, but those of the seat that is moving."""
        view = self._runner.view(*divmod(whole_number("game", game, 0, self.size - 1), WIDTH))
        return view.seen_by(view.block_field("seat"))

    @property
    def scores(self) -> Memory:
        """(size, players), as they stand."""
        return self._standings(loop.SCORE) * float(self.rules.game.scoring.unit)

    @property
    def wins(self) -> Memory:
        """(size, players): each seat's share of the win. All 0 until a game is done."""
        return self._standings(loop.SHARE) * self.done[:, np.newaxis] / loop.WHOLE_WIN

    def _take(self, name: str, values: ArrayLike) -> Memory:
        try:
            given = np.asarray(values)
        except ValueError:  # rows of different lengths
            given = np.asarray(None)
        if given.shape != (self.size,) or given.dtype.kind not in "iu":
            raise InputError(
                f"{name} must be {self.size} integers, one a game, not {given.dtype} of shape {given.shape}."
            )
        # Clipped first, so that a huge number cannot wrap round into a legal one.
        self._moves[: self.size] = given if given.dtype == np.int16 else np.clip(given.astype(np.int64), -1, 32767)
        return given

    def _play(self) -> None:
        self._runner.play()
        self._describe()

    def _describe(self) -> None:
        native(batch_kernels.describe)(self._runner.context, self._exchange)
        np.greater(self._counts, 0, out=self._flags[0])
        np.equal(self._live, 0, out=self._flags[1])

    def _standings(self, field: int) -> Memory:
        results, by_player = plain_results(self._setup, self.size)
        self._runner.record_standings(results)
        return by_player[field].T


def _read_only(values: Memory) -> Memory:
    values.flags.writeable = False
    return values
