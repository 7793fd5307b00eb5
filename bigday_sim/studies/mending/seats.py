"""Levelling the seats at one table size. It comes first, as many cards favour a seat only because it starts ahead."""

from collections.abc import Iterator, Sequence

import numpy as np

from bigday_sim.compiler.layout import Memory
from bigday_sim.core.probes import Remedies
from bigday_sim.present.document import player_count
from bigday_sim.sampling.lab import Lab
from bigday_sim.sampling.samples import Need, look
from bigday_sim.studies.mending.draft import Draft
from bigday_sim.studies.verdict.evidence import DeckEvidence
from bigday_sim.studies.verdict.panel import Play

LEVEL_ENOUGH, AIM = 0.72, 0.5
"""As shares of the limit. Seats are left alone within the first, and a search stops within the second."""
NEAR_THE_LIMIT = 0.88
"""Late in a search, seats are left alone within this share."""
GAMES, MOST_STEPS = 9000, 14


class Leveller:
    def __init__(self, lab: Lab, remedies: Remedies, plays: Sequence[Play], limit: float, seed: int) -> None:
        self._lab, self._remedies, self._plays, self._limit, self._seed = lab, remedies, plays, limit, seed
        self._players = plays[0].players
        self._gaps: dict[str, Memory] = {}

    def levelled(self, draft: Draft, is_thorough: bool) -> Draft:
        """With the first kind of change that is enough. If none is, the draft stays as it is."""
        if not is_thorough and self._worst(draft) <= NEAR_THE_LIMIT * self._limit:
            return draft
        best = draft
        for option in self._remedies.seat_bonuses:  # a finer bonus goes on from where a coarser one stopped
            if self._worst(best) > LEVEL_ENOUGH * self._limit:
                best = self._with_bonus(best, option)
        for values in self._remedies.other_set_ups(draft.rules.at(self._players).model):
            if self._worst(best) > LEVEL_ENOUGH * self._limit and (other := draft.with_options(values, self._players)):
                best = min(best, other, key=self._worst)
        return best if self._worst(best) < self._limit else draft

    def _with_bonus(self, start: Draft, option: str) -> Draft:
        """Each step gives to the seats that win too little, or takes back from the one that wins most."""
        draft, tried = start, [start]
        seen = [self._amounts(start, option)]
        for _ in range(MOST_STEPS):
            steps = (
                draft.with_options({option: each}, self._players)
                for each in self._steps(draft, option)
                if each not in seen
            )
            if not (allowed := [step for step in steps if step]):
                break
            tried.append(draft := min(allowed, key=self._worst))
            seen.append(self._amounts(draft, option))
            if self._worst(draft) <= AIM * self._limit:
                break
        return min(tried, key=self._worst)

    def _steps(self, draft: Draft, option: str) -> Iterator[list[int]]:
        amounts, gaps = np.array(self._amounts(draft, option)), self._gaps_in(draft).mean(axis=0)
        yield (amounts + (gaps <= max(gaps.min(), -self._limit))).tolist()
        if amounts[gaps.argmax()] > 0:
            yield (amounts - (gaps == gaps.max())).tolist()

    def _amounts(self, draft: Draft, option: str) -> list[int]:
        return [draft.rules.at(self._players)[f"options.{option}.{seat}"] for seat in range(self._players)]

    def _worst(self, draft: Draft) -> float:
        return float(np.abs(self._gaps_in(draft)).max())

    def _gaps_in(self, draft: Draft) -> Memory:
        """(kind of play, seat): wins less a fair share. Every draft plays the same deals."""
        if (key := repr(draft.edits)) not in self._gaps:
            decks = [DeckEvidence(play, draft.rules, self._seed, first_look=GAMES) for play in self._plays]
            look(
                self._lab, [Need(deck.seats) for deck in decks], f"Levelling the seats at {player_count(self._players)}"
            )
            wins = [[deck.seat_wins(seat).estimate.value for seat in range(self._players)] for deck in decks]
            self._gaps[key] = np.array(wins) - 1 / self._players
        return self._gaps[key]
