"""Judging the cards of a deck, and the game as a whole, in one kind of play."""

from functools import cached_property
from typing import Any

import numpy as np

from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.against import Difference, differences
from bigday_sim.studies.balance.findings import FAILED, HELD, STRONG, UNTOLD, Component, Findings, Flag, Part
from bigday_sim.studies.balance.flags import FAVOURS_STRATEGY
from bigday_sim.studies.balance.measures import Fetch, Measures
from bigday_sim.stats.swings import Swing, half_time_leader
from bigday_sim.stats.paired import Paired


class DeckFindings(Findings):
    """For the bots that were named, and then `strong` holds the same for strong play, if there was any."""

    def __init__(self, run: Manifest, players: int, fetch: Fetch, is_strong: bool = False) -> None:
        super().__init__(run, players, fetch)
        self.is_strong, self._check = is_strong, STRONG * is_strong
        self.names = run.options["strong"] if is_strong else run.names
        self.bots = self.names if is_strong else self.bots
        deck, candidates = run.settings["cards"], run.settings["candidates"]
        cards = [Component(name, index, None) for index, name in enumerate(deck)]
        cards += [Component(card["name"], len(deck), number) for number, card in enumerate(candidates)]
        self.whole = Measures(run, fetch, Part("effects", players), is_strong)
        self.together = (
            Measures(run, fetch, Part("together", players), is_strong) if run.options.get("together") else None
        )
        self.of = {
            card: Measures(
                run,
                fetch,
                Part("effects", players, card.candidate),
                is_strong,
                card.index,
                1 + card.index if card.candidate is None else 1,
            )
            for card in cards
        }
        each = len(self.bots) + players
        versions = len(cards) + bool(run.settings["against"])
        self.comparisons = len(run.settings["players"]) * (versions * (each + 2) + each)
        self.components = sorted(cards, key=lambda card: -abs(self.of[card].swing().swing.value))
        self.strong = DeckFindings(run, players, fetch, True) if run.options.get("strong") and not is_strong else None
        if run.settings["check"] and not is_strong:
            self._check_flags()

    @property
    def lead(self) -> "DeckFindings":
        """The play that the verdict rests on."""
        return self.strong or self

    @property
    def plays(self) -> list["DeckFindings"]:
        return [self.strong, self] if self.strong else [self]

    def judge(self) -> list[tuple[Flag, bool | None]]:
        answers = [(card, each) for card in self.components for each in self.of[card].card_answers(self.alpha)]
        of_game = [(None, each) for each in self.whole.game_answers(self.alpha)]
        return [(Flag(name, card, who), answer) for card, (name, who, answer) in (*answers, *of_game)]

    def answer(self, flag: Flag, alpha: float, measures: Measures | None = None) -> bool | None:
        if flag.component:
            return (measures or self.of[flag.component]).card_answer(flag.name, flag.who, alpha)
        return (measures or self.whole).game_answer(flag.name, flag.who or 0, alpha)

    def figure(self, flag: Flag, measures: Measures | None = None) -> Estimate:
        if flag.component:
            return (measures or self.of[flag.component]).card_figure(flag.name, flag.who)
        return (measures or self.whole).game_figure(flag.name, flag.who or 0)

    def _check_flags(self) -> None:
        """The strong bot plays every seat. It has no one strategy, so to test a favoured bot it takes the place of
        that bot's weakest rival instead. A run from before strong play judged everything has games for each flag."""
        alpha = ALPHA / max(len(self.flags), 1)
        for flag in self.flags:
            judge, measures, card = self.lead, None, flag.component
            if flag.name == FAVOURS_STRATEGY or not self.strong:
                place = self._weakest_rival(flag) if flag.name == FAVOURS_STRATEGY else "all"
                where = Part(
                    "effects", self.players, card.candidate if card else None, place, card.index if card else None
                )
                judge, measures = self, Measures(self.run, self.fetch, where, False, card.index if card else 0)
            answer, flag.second_opinion = judge.answer(flag, alpha, measures), judge.figure(flag, measures)
            flag.check = UNTOLD if answer is None else HELD if answer else FAILED

    def _weakest_rival(self, flag: Flag) -> str:
        rates = (self.of[flag.component] if flag.component else self.whole).paired("bots").rates("bots")
        return str(np.argmin([2 if bot == flag.who else np.nan_to_num(rate.value) for bot, rate in enumerate(rates)]))

    @cached_property
    def together_answers(self) -> list[tuple[Flag, bool | None]]:
        answers = self.together.game_answers(self.alpha) if self.together else ()
        return [(Flag(name, None, who), answer) for name, who, answer in answers]

    @cached_property
    def half_time(self) -> Estimate | None:
        has_cards = self.run.settings["has_cards"] and not self.run.game.swaps_cards
        return half_time_leader(self.fetch(Part("forks", self.players, check=self._check))) if has_cards else None

    @cached_property
    def areas(self) -> list[dict[str, Any]]:
        """The good bot's win rate when free, and when it must avoid each area."""
        if not self.run.settings["areas"]:
            return []
        paired = Paired(self.fetch(Part("areas", self.players, check=self._check)))
        return [
            {
                "area": area,
                "free": paired.rates("bots")[0],
                "forbidden": paired.rates("bots", version)[0],
                "cost": paired.rate_changes("bots", version)[0],
            }
            for version, area in enumerate(self.run.settings["areas"], 1)
        ]

    @property
    def area_bot(self) -> str:
        return self.run.settings["check" if self.is_strong else "area_bot"]

    @cached_property
    def differences(self) -> list[Difference]:
        version = 1 + len(self.run.settings["cards"])
        bots = self.bots if self.bots[1:] or not self.is_strong else []
        return differences(self.whole, version, bots, self.alpha) if self.run.settings["against"] else []

    @cached_property
    def other_swings(self) -> dict[str, Swing]:
        """Of the cards in the rules that these are set against."""
        names = list(self.run.options.get("against_meanings", ()))
        forks = self.fetch(Part("against", self.players, check=self._check)) if names else None
        return {name: Swing.of(forks, index) for index, name in enumerate(names) if forks}
