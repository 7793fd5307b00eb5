"""Finding the smallest change that clears a flag, and confirming it on fresh games."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bigday_sim.base.errors import InputError
from bigday_sim.core.luck import fresh_seed
from bigday_sim.core.probes import Changes, Ladder, Remedies
from bigday_sim.rules.document import Rules
from bigday_sim.rules.toml_text import inline
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.studies.balance.deck import DeckFindings
from bigday_sim.studies.balance.design import Design
from bigday_sim.studies.balance.findings import STRONG, Component, Flag, Part, games_for
from bigday_sim.studies.balance.flags import DEAD, FAVOURS_SEAT
from bigday_sim.studies.balance.measures import Measures
from bigday_sim.sampling.optimise import part_name
from bigday_sim.stats.paired import Paired
from bigday_sim.studies.common.result import entry
from bigday_sim.studies.common.study import Study

SEARCHING, CONFIRMING, ATTEMPTS = 10, 11, 3
"""The first two are for `fresh_seed`, and each further attempt takes the next number."""
SEAT_MARGIN = 0.7
"""A search for level seats aims at this share of the threshold, since the strong bot has yet to learn the change."""
Targets = Sequence[tuple[DeckFindings, Flag]]
Tried = dict[DeckFindings, Measures]
Fix = dict[str, Any]


class Fixer:
    """For one table size. It searches with the weights that raised the flag, and learns the new rules to confirm."""

    def __init__(self, study: Study, design: Design, found: DeckFindings, remedies: Remedies) -> None:
        self._study, self._design, self._found, self._remedies = study, design, found, remedies
        self._played: dict[str, Summary] = {}

    def fixes(self) -> list[Fix]:
        flags = [(play, flag) for play in self._found.plays for flag in play.flags]
        for_seats = (
            self._for_seats() if any(flag.name == FAVOURS_SEAT and not flag.component for _, flag in flags) else []
        )
        fixes = []
        for card in filter(None, dict.fromkeys(flag.component for _, flag in flags)):
            own = [(play, flag) for play, flag in flags if flag.component == card]
            fixes += self._by_levelling(card, own, for_seats) or self._for_card(card, own)
        return fixes + for_seats

    def _by_levelling(self, card: Component, flags: Targets, for_seats: list[Fix]) -> list[Fix]:
        """A card of the deck may favour a seat only because that seat starts ahead. Then it needs no change."""
        if card.candidate is not None or any(flag.name != FAVOURS_SEAT for _, flag in flags):
            return []
        for fix in (fix for fix in for_seats if fix["confirmed"]):
            design = replace(self._design, rules=self._design.rules.changed(fix["changes"]))
            tried = self._try(card, {}, CONFIRMING, design)
            if _all_clear(flags, tried):
                return self._card_entries(card, flags, tried, fix["changes"], {}, True)
        return []

    def _for_card(self, card: Component, flags: Targets) -> list[Fix]:
        """First the smallest change that clears the leading flag, and then a larger one if that leaves others."""
        flags = [(play, flag) for play, flag in flags if (flag.name == DEAD) == (flags[0][1].name == DEAD)]
        leading = [(play, flag) for play, flag in flags if flag.name == flags[0][1].name]
        if not (rungs := self._smallest(card, leading) or self._smallest(card, leading := leading[:1])):
            return []
        first = self._confirmed(card, leading, rungs, flags)
        if first[0]["flags_left"] and (rungs := self._smallest(card, flags)):
            return first + [
                fix for fix in self._confirmed(card, flags, rungs, flags) if fix["flag"] in first[0]["flags_left"]
            ]
        return first

    def _smallest(self, card: Component, targets: Targets) -> Ladder:
        """The smallest change that clears the flags, followed by the larger ones of its kind."""
        values, is_dead = self._values(card), targets[0][1].name == DEAD

        def clears(changes: Changes) -> bool:
            tried = self._try(card, changes, SEARCHING)
            return all(tried and play.answer(flag, play.alpha, tried[play]) is False for play, flag in targets)

        best: Ladder = []
        size = np.inf
        for ladder in self._remedies.livelier(values) if is_dead else self._remedies.weaker(values):
            sizes = np.arange(1, len(ladder) + 1) / (1 if is_dead else max(len(ladder), 1))
            if (place := _first(ladder[: np.searchsorted(sizes, size)], clears, not is_dead)) is not None:
                best, size = ladder[place:], sizes[place]
        if not best and not is_dead:
            ladder = self._remedies.all_weaker(values)
            best = [] if (place := _first(ladder, clears, True)) is None else ladder[place:]
        return best

    def _confirmed(self, card: Component, targets: Targets, rungs: Ladder, flags: Targets) -> list[Fix]:
        """If fresh games do not bear a change out, it tries a larger one. `flags` are all that the card has."""
        for attempt, changes in enumerate(rungs[:: max(len(rungs) // 5, 1)][:ATTEMPTS]):
            if tried := self._try(card, changes, CONFIRMING + attempt):
                last = changes, tried
                if confirmed := _all_clear(targets, tried):
                    break
        (changes, tried), values = last, self._values(card)
        keys = {f"cards.{card.name}.{key}": key for key, value in changes.items() if value != values.get(key)}
        after, before = ({path: each.get(key) for path, key in keys.items()} for each in (changes, values))
        return self._card_entries(card, flags, tried, after, before, confirmed)

    def _card_entries(
        self, card: Component, flags: Targets, tried: Tried, changes: Changes, before: Changes, confirmed: bool
    ) -> list[Fix]:
        """One for the leading flag, and one for each other kind that the change clears too."""
        by_name = {flag.name: [each for each in flags if each[1].name == flag.name] for _, flag in flags}
        left = [name for name, own in list(by_name.items())[1:] if not _all_clear(own, tried)]
        entries = []
        for name, ((play, flag), *_) in by_name.items():
            figure = play.figure(flag, tried[play])
            facts = entry(before=before, strong=play.is_strong, games=figure.games, after=figure, flags_left=left)
            entries += [self._entry(card.name, name, changes, confirmed) | facts] * (name not in left)
        return entries

    def _values(self, card: Component) -> dict[str, Any]:
        return self._design.deck[card.index] if card.candidate is None else self._design.candidates[card.candidate]

    def _try(self, card: Component, changes: Changes, seed: int, design: Design | None = None) -> Tried:
        """By play. It is empty for a card that the rules do not allow."""
        design, run, values = design or self._design, self._found.run, self._values(card) | changes
        where = Part("effects", self._found.players, None if card.candidate is None else 0, card=card.index)
        try:
            trial = replace(design, candidates=[values], against=(), seed=fresh_seed(design.seed, seed))
            if card.candidate is None:
                deck = [values if index == card.index else each for index, each in enumerate(design.deck)]
                trial = replace(trial, rules=design.rules.with_values(cards=deck), candidates=[])
            trial.rules_for(where).for_players(where.players)
        except InputError:
            return {}
        versions = (
            design.versions(where._replace(candidate=card.candidate)) if seed == SEARCHING else trial.versions(where)
        )

        def fetch(part: Part) -> Summary:
            name, label = (
                part_name(seed, trial.rules_for(part).stored_values(), {"part": part.name}),
                f"Trying a fix for {card.name}",
            )
            if name not in self._played:
                self._played[name] = self._study.measure(
                    run, trial.plan(part), games_for(part, run), name, label, versions
                )
            return self._played[name]

        return {play: Measures(run, fetch, where, play.is_strong, card.index) for play in self._found.plays}

    def _for_seats(self) -> list[Fix]:
        """The simplest change that levels the seats in both kinds of play, or failing that in the leading one."""
        limit, attempts, best = self._found.thresholds.whole_game / 100, 0, []
        for plays in [self._found.plays, self._found.plays[:1]]:
            for changes in self._seat_changes(plays, SEAT_MARGIN * limit):
                rates = [self._seats(changes, play, CONFIRMING + attempts) for play in self._found.plays]
                level = [
                    max(abs(end - 1 / len(each)) for rate in each for end in rate.interval) <= limit for each in rates
                ]
                seats = [
                    [entry(seat=seat, games=rate.games, win_rate=rate) for seat, rate in enumerate(each)]
                    for each in rates
                ]
                best = [
                    self._entry(None, FAVOURS_SEAT, changes, level[0])
                    | {
                        "games": rates[0][0].games,
                        "seats": seats[0],
                        "casual_seats": seats[-1],
                        "casual_too": level[-1],
                    }
                ]
                if all(level[: len(plays)]) or (attempts := attempts + 1) == ATTEMPTS:
                    return best
        return best

    def _seat_changes(self, plays: list[DeckFindings], reach: float) -> Iterator[Changes]:
        """Those that look level, simplest first. A bonus goes, one at a time, to the seat that wins least."""
        players = self._found.players

        def leads(changes: Changes) -> Any:
            return np.array([[rate.value - 1 / players for rate in self._seats(changes, play)] for play in plays])

        yield from (dict(each) for each in self._remedies.seat_variants if np.abs(leads(each)).max() <= reach)
        for key, most in self._remedies.seat_bonuses:
            amounts, gaps = [self._design.rules[f"{key}.{seat}"] for seat in range(players)], leads({})
            try:
                for _ in range(most):
                    amounts[np.argmin(gaps.mean(axis=0))] += 1
                    if np.abs(gaps := leads({key: list(amounts)})).max() <= reach:
                        yield {key: list(amounts)}
            except InputError:  # more than the rules allow
                continue

    def _seats(self, changes: Changes, play: DeckFindings, seed: int = SEARCHING) -> list[Estimate]:
        design, run, part = self._design, self._found.run, Part("effects", play.players, check=STRONG * play.is_strong)
        trial = replace(design, rules=design.rules.with_values().changed(changes), seed=fresh_seed(design.seed, seed))
        versions, games = design.versions(part), max(games_for(part, run) // 4, 1)
        if seed != SEARCHING:
            versions, games = (trial.rules,), games_for(part, run)
        name, plan = part_name(seed, changes, {"part": part.name}), trial.plan(part._replace(kind="seats"))
        return Paired(self._study.measure(run, plan, games, name, "Levelling the seats", versions)).rates("seats")

    def _entry(self, card: str | None, flag: str, changes: Changes, confirmed: bool) -> Fix:
        flags = [f"{key}={inline(value)}" for key, value in changes.items()]
        return entry(card=card, flag=flag, set=flags, confirmed=confirmed, players=self._found.players, changes=changes)


def _all_clear(flags: Targets, tried: Tried) -> bool:
    return all(play.answer(flag, ALPHA, tried[play]) is False for play, flag in flags)


def _first(ladder: Ladder, clears: Any, is_ordered: bool) -> int | None:
    """In an ordered ladder, every rung after one that clears does so too."""
    if not is_ordered:
        return next((place for place, rung in enumerate(ladder) if clears(rung)), None)
    return bisect_left(ladder, True, hi=len(ladder) - 1, key=clears) if ladder and clears(ladder[-1]) else None


def fixed_rules(design: Design, fixes: Sequence[Fix], players: int) -> Rules:
    """With the candidates in the deck, and each card's fullest confirmed fix: if possible, for this many `players`."""
    chosen: dict[str | None, Changes] = {}
    for fix in sorted(fixes, key=lambda fix: (fix["players"] != players, len(fix.get("flags_left", ())))):
        if fix["confirmed"] and (fix.get("before") or fix["players"] == players):
            chosen.setdefault(fix["card"], fix["changes"])
    changes = {key: value for each in chosen.values() for key, value in each.items()}
    return design.rules.with_added(design.candidates, "--add").changed(changes)
