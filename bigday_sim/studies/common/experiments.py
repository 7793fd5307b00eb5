"""The plans that measure one rules file at one table size."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bigday_sim.base.errors import PlayError
from bigday_sim.core.bot import Bot, Restriction
from bigday_sim.engine.python_bots import Watch
from bigday_sim.loading.registry import find_bot
from bigday_sim.rules.document import Rules
from bigday_sim.runs.paired import PairedPlan
from bigday_sim.runs.plan import Plan
from bigday_sim.studies.common.forks import ForkPlan
from bigday_sim.studies.common.swaps import SwapPlan

USUAL_DECK, TRIAL_DEALS = 10, 2000
SLOW_CHECK_GAMES = 12_000
"""For a strong bot that is not one of the fast, learning kind."""


def deck_of(rules: Rules) -> list[dict[str, Any]]:
    return rules.stored_values()["cards"] if rules.game.has_cards else []


def without_card(rules: Rules, index: int, players: int) -> Rules:
    """With one copy fewer. If a game cannot be played a card short, the next card gets a copy more."""
    deck = deck_of(rules)
    deck[index]["copies"] = max(deck[index]["copies"] - 1, 0)
    fewer = rules.with_values(cards=deck)
    if not rules.game.probes.zones or _is_playable(fewer, players):
        return fewer
    deck[(index + 1) % len(deck)]["copies"] += 1
    return rules.with_values(cards=deck)


def _is_playable(rules: Rules, players: int) -> bool:
    try:
        Plan(rules, (find_bot("random", rules.game),), players, 0).play(range(TRIAL_DEALS * players), Watch())
    except PlayError:
        return False
    return True


def strategies_of(strong: Bot) -> tuple[Bot, ...]:
    """Its styles, and then itself."""
    return *(strong.using(style=style) for style in (strong.learner.styles if strong.learner else ())), strong


def fork_games(games: int, deck: Sequence[dict[str, Any]], swaps: bool) -> int:
    """A swing needs fewer games than an effect does, but a card of a large deck comes up less often. A swap plays each
    game again for every card."""
    if swaps:
        return max(games // 3, 1)
    return max(games * max(sum(card["copies"] for card in deck), USUAL_DECK) // (4 * USUAL_DECK), 1)


@dataclass(frozen=True)
class Experiments:
    rules: Rules
    bots: tuple[Bot, ...]
    players: int
    seed: int
    alone: bool = False
    """Whether one bot is set to play every seat."""

    @property
    def _own_dice(self) -> bool:
        return self.alone and self.bots[0].learns

    def effects(self, cards: Sequence[int], against: Sequence[tuple[Rules, int]] = ()) -> PairedPlan:
        """Versions 1 and on each lack one of `cards`. After them come those `against`: rules, and a seed."""
        others = [*((without_card(self.rules, card, self.players), self.seed) for card in cards), *against]
        variants = tuple(Plan(rules, self.bots, self.players, seed, own_dice=self._own_dice) for rules, seed in others)
        return PairedPlan(self.rules, self.bots, self.players, self.seed, variants, own_dice=self._own_dice)

    def forks(self, cards: Sequence[int]) -> Plan:
        kind = SwapPlan if self.rules.game.probes.zones else ForkPlan
        return kind(self.rules, self.bots, self.players, self.seed, tuple(cards), own_dice=self._own_dice)

    def areas(self, good_bot: Bot) -> PairedPlan:
        """The good bot comes first, in place of its namesake or of the last bot. Each version forbids it an area."""
        labels = [bot.label for bot in self.bots]
        ousted = labels.index(good_bot.label) if good_bot.label in labels else len(labels) - 1
        field = self.bots[:ousted] + self.bots[ousted + 1 :] or self.bots
        field = (field * self.players)[: max(self.players - 1, len(field))]
        variants = tuple(
            Plan(
                self.rules,
                (replace(good_bot, restriction=Restriction(area, self.rules.game.probes.areas[area])), *field),
                self.players,
                self.seed,
            )
            for area in self.rules.game.probes.areas
        )
        return PairedPlan(self.rules, (good_bot, *field), self.players, self.seed, variants)
