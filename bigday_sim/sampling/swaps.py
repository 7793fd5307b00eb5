"""What a card of a user's game is worth to the player who first gets it. Each game is played again on the same luck,
with the card swapped for a random other one, or with a blank in its place."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.luck import threefry
from bigday_sim.core.positions import Positions
from bigday_sim.core.probes import ZoneProbe
from bigday_sim.engine.python_bots import Watch
from bigday_sim.engine.stepping import Stepper
from bigday_sim.rules.document import Rules
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.stepped import SteppedPlan
from bigday_sim.stats.intervals import contrast_sums, ratio_sums

NEVER = -1
WHOLE_CHOICE = 840
"""A choice is counted in shares of this, so that its sums are whole numbers."""


class Watcher:
    """Follows games to their end, and notes what happens to each card. Its arrays are (block, lane, card)."""

    def __init__(self, games: Stepper, probe: ZoneProbe, cards: int) -> None:
        self._games, self._probe, self._uses = games, probe, probe.uses(cards).astype(np.float32)
        self._counts = probe.counts(games.states, cards)
        shape = (*games.moving.shape, cards)
        self.step = np.full(shape, NEVER)
        """Before which of its own steps the game first gave a player the card."""
        self.source = np.zeros(shape, int)
        """The zone that it came from."""
        self.takers = np.zeros(shape, int)
        """A bit for each seat that got it then."""
        self.was_bought = np.zeros(shape, bool)
        self.chosen, self.by_chance = np.zeros((2, *shape))
        """How often it was used when another card could have been, and how often it would be by chance."""
        self._steps = np.zeros(shape[:2], int)
        while games.moving.any():
            self._take_step()

    def _take_step(self) -> None:
        games, states = self._games, self._games.states
        moving, seats, is_choice = games.moving, states["games"]["seat"].copy(), states["seat"] >= 0
        choosing = np.nonzero(moving & is_choice[:, np.newaxis])
        legal = Positions(games.setup, states, choosing[0], choosing[1]).legal
        games.step()
        offered, used = legal @ self._uses, self._uses[games.last_moves[choosing]]
        had_a_choice = (used.any(axis=1) & (np.count_nonzero(offered, axis=1) > 1))[:, np.newaxis]
        self.chosen[choosing] += used * had_a_choice
        self.by_chance[choosing] += offered / np.maximum(offered.sum(axis=1, keepdims=True), 1) * had_a_choice
        before, self._counts = self._counts, self._probe.counts(states, self.step.shape[2])
        self._note_gains(self._counts - before, seats, is_choice)
        self._steps += moving

    def _note_gains(self, change: Memory, seats: Memory, is_choice: Memory) -> None:
        owners = self._probe.owners()
        left_a_shared_zone = (change < 0) & (owners < 0)[:, np.newaxis]
        block, lane, card = where = np.nonzero(left_a_shared_zone.any(axis=2) & (self.step == NEVER))
        if owners.max() < 0:  # no zone is a player's own, so a card is had by whoever moves it
            takers = 1 << seats[block, lane]
        else:
            gained = change[block, lane, :, card] @ (owners[:, np.newaxis] == np.arange(self._games.setup.players)) > 0
            takers = gained @ (1 << np.arange(gained.shape[1]))
        self.step[where] = np.where(takers > 0, self._steps[block, lane], NEVER)
        self.source[where], self.takers[where] = left_a_shared_zone[block, lane, :, card].argmax(axis=1), takers
        moves = np.where(is_choice[block], self._games.last_moves[block, lane], 0)
        self.was_bought[where] = (takers > 0) & is_choice[block] & (self._uses[moves, card] > 0)


@dataclass(frozen=True)
class SwapPlan(SteppedPlan):
    """`Swing` reads its sums. The winners are those who got the card, and the losers are the rest."""

    cards: tuple[int, ...] = ()
    blanked: tuple[Rules, ...] = ()
    """For each of the cards, the rules in which it is a blank. Without these, each is swapped."""

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        probe, start, size = self.rules.game.probes.zones, self.begin(grid, watch), len(self.rules.model.cards)
        assert probe
        seen = Watcher(games := start.fork(), probe, size)
        real = self.standings(games, grid)
        outcome: Callable[[Results], Memory] = (
            (lambda end: end.score) if self.setup.for_points else (lambda end: end.share)
        )
        sums = {name: np.zeros((size, 6)) for name in ("separates", "all tied", "bought")}
        sums["swing"] = np.zeros((size, 5, 5))
        for place, card in enumerate(self.cards):
            if self.blanked:
                other = replace(self, rules=self.blanked[place]).results(grid, watch)
            else:
                other = self.standings(self._swapped(start.fork(), probe, seen, card), grid)
            gains = outcome(real).astype(int) - outcome(other)
            was_got = grid.from_blocks(seen.step[..., card] != NEVER)
            got_it = grid.from_blocks(seen.takers[..., card]) >> np.arange(self.players).reshape(-1, 1, 1, 1) & 1
            groups = (got_it * was_got, (1 - got_it) * was_got)
            columns = (grid.by_deal(each.sum(axis=0)) for group in groups for each in (group * gains, group))
            sums["swing"][card] = contrast_sums(*columns)
            sums["separates"][card] = grid.game_sums(was_got)
            sums["all tied"][card] = grid.game_sums(np.zeros_like(was_got), was_got)
            sums["bought"][card] = grid.game_sums(grid.from_blocks(seen.was_bought[..., card]), was_got)

        def by_deal(choices: Memory) -> Memory:
            return grid.by_deal(grid.from_blocks(np.rint(WHOLE_CHOICE * choices.transpose(0, 2, 1))))

        sums["chosen"] = ratio_sums(by_deal(seen.chosen), by_deal(seen.by_chance))
        if self.setup.for_points:
            scores = real.score[:, grid.played].ravel()
            sums["points"] = ratio_sums(scores, np.ones(len(scores)))
        return real, Summary(sums)

    def _swapped(self, games: Stepper, probe: ZoneProbe, seen: Watcher, card: int) -> Stepper:
        """Only the games in which someone got the card are played."""
        copies = np.array([each.copies for each in self.rules.model.cards])
        if copies.sum() > copies[card]:  # the only card of a deck can be swapped only for itself
            copies[card] = 0
        words = threefry(games.luck[:, 0], games.luck[:, 1], card, 1 << 31)[0]
        others = np.searchsorted(np.cumsum(copies), words % copies.sum(), side="right")
        steps_to_go = seen.step[..., card].copy()
        games.keep_only(steps_to_go != NEVER)
        games.reschedule(range(len(steps_to_go)))
        while (steps_to_go >= 0).any():
            blocks, lanes = due = np.nonzero(steps_to_go == 0)
            probe.swap(games.states, (blocks, lanes), seen.source[blocks, lanes, card], card, others[due])
            games.reschedule(np.unique(blocks).tolist())
            steps_to_go -= games.moving | (steps_to_go == 0)
            games.step()
        games.finish()
        return games
