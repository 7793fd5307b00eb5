"""What a card causes. When it first counts, the game is forked, and in the copy the card does nothing from then on.
Both games are finished on the same dice and cards."""

from dataclasses import dataclass

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import CardProbe, Resolution
from bigday_sim.engine.loop import WHOLE_WIN
from bigday_sim.engine.python_bots import Watch
from bigday_sim.engine.stepping import Stepper
from bigday_sim.runs.grid import Grid, Results
from bigday_sim.runs.summary import Summary
from bigday_sim.sampling.stepped import SteppedPlan
from bigday_sim.stats.intervals import contrast_sums, ratio_sums


@dataclass(frozen=True)
class Forks:
    """Each array ends with an axis that has an entry for each fork."""

    game: Memory
    card: Memory
    all_tied: Memory
    rewarded: Memory
    winners: Memory
    """(seat, fork), as are the next two. Where the card treated everyone alike, nobody is a winner or a loser."""
    losers: Memory
    voided_shares: Memory

    @classmethod
    def joined(cls, parts: list["Forks"], players: int) -> "Forks":
        by_fork, by_seat = np.zeros(0, np.intp), np.zeros((players, 0), np.int16)
        parts = [cls(by_fork, by_fork, by_fork, by_fork, by_seat, by_seat, by_seat), *parts]
        return cls(**{name: np.concatenate([vars(part)[name] for part in parts], axis=-1) for name in vars(parts[0])})


@dataclass(frozen=True)
class ForkPlan(SteppedPlan):
    """`Swing` reads its sums. It also notes who leads as each round ends, for the half-time leader."""

    cards: tuple[int, ...] = ()
    """Those to fork at, by their places in the rules."""

    def summarise(self, grid: Grid, watch: Watch) -> tuple[Results, Summary]:
        probe, games = self.rules.game.probes.cards, self.begin(grid, watch)
        assert probe
        blocks, lanes = np.indices(games.moving.shape)
        is_wanted = np.tile(np.isin(np.arange(len(self.rules.model.cards)), self.cards), (*blocks.shape, 1))
        leaders, forks = [], []
        games.play_until(probe.phases)
        while not games.is_over:
            leaders.append(self.standings(games, grid).share)
            for due in self._resolutions(games, probe) if self.cards else ():
                forked = due.resolved & is_wanted[blocks, lanes, due.card]
                is_wanted[blocks, lanes, due.card] &= ~forked
                if forked.any():
                    forks.append(self._fork(games.fork(), grid, probe, due, forked))
            games.play_until(probe.phases)
        real = self.standings(games, grid)
        sums = _swing_sums(Forks.joined(forks, self.players), real, len(self.rules.model.cards))
        return real, Summary({"half-time": _half_time(real, leaders), **sums})

    def _resolutions(self, games: Stepper, probe: CardProbe) -> list[Resolution]:
        """They are found by taking the step in a copy."""
        trial = games.fork()
        probe.forget(trial.states)
        trial.step()
        return list(probe.resolutions(games.states, trial.states, self.rules.model))

    def _fork(self, copy: Stepper, grid: Grid, probe: CardProbe, due: Resolution, forked: Memory) -> Forks:
        copy.keep_only(forked)
        probe.void(copy.states, due.card)
        copy.finish()
        game = np.flatnonzero(grid.from_blocks(forked))

        def by_fork(values: Memory) -> Memory:
            return values.reshape(*values.shape[:-3], -1)[..., game]

        winners, losers = by_fork(grid.from_blocks(due.winners)), by_fork(grid.from_blocks(due.losers))
        separates = ~(winners.all(axis=0) | losers.all(axis=0))
        return Forks(
            game=game,
            card=by_fork(grid.from_blocks(due.card)),
            all_tied=by_fork(grid.from_blocks(due.all_tied)),
            rewarded=by_fork(grid.from_blocks(due.rewarded)),
            winners=winners & separates,
            losers=losers & separates,
            voided_shares=by_fork(self.standings(copy, grid).share),
        )


def _swing_sums(forks: Forks, real: Results, cards: int) -> dict[str, Memory]:
    players, deals = real.grid.players, real.grid.shape[1] * real.grid.shape[2]
    gains = real.share.reshape(players, -1)[:, forks.game].astype(np.int32) - forks.voided_shares
    sums = {name: np.zeros((cards, 6)) for name in ("separates", "all tied", "rewarded")}
    sums["swing"] = np.zeros((cards, 5, 5))
    # Only the deals in which a card came up count towards it, so a large deck costs no more than a small one.
    for card in np.unique(forks.card):
        mine = forks.card == card
        deal = np.unique(forks.game[mine] % deals, return_inverse=True)[1]
        counted, separated, tied, rewarded, won, winners, lost, losers = (
            np.bincount(deal, np.asarray(values)[mine])
            for values in (
                np.ones(len(mine)),
                (forks.winners | forks.losers).any(axis=0),
                forks.all_tied,
                forks.rewarded,
                (forks.winners * gains).sum(axis=0),
                forks.winners.sum(axis=0),
                (forks.losers * gains).sum(axis=0),
                forks.losers.sum(axis=0),
            )
        )
        sums["swing"][card] = contrast_sums(won, winners, lost, losers)
        sums["separates"][card] = ratio_sums(separated, counted)
        sums["all tied"][card] = ratio_sums(tied, counted)
        sums["rewarded"][card] = ratio_sums(rewarded, players * counted)
    return sums


def _half_time(real: Results, leaders: list[Memory]) -> Memory:
    """The final share of whoever led after half of a game's rounds. A game of one round has no half-time."""
    won = np.zeros(real.rounds.shape, np.int64)
    for number, leading in enumerate(leaders, 1):
        won += np.where(real.rounds // 2 == number, (leading.astype(np.int64) * real.share).sum(axis=0) // WHOLE_WIN, 0)
    return real.grid.game_sums(won, real.rounds >= 2)
