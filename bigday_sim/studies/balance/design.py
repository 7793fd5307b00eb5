"""Which experiments a balance run has, and how each is played."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bigday_sim.core.bot import Bot
from bigday_sim.core.luck import fresh_seed
from bigday_sim.rules.document import Rules
from bigday_sim.runs.plan import Plan
from bigday_sim.studies.balance.candidates import CardValues
from bigday_sim.studies.balance.findings import STRONG, STYLES, Part
from bigday_sim.studies.balance.roster import RosterPlan
from bigday_sim.sampling.versions import Experiments, deck_of, strategies_of

DOING = {"forks": "Measuring swings", "areas": "Trying each area", "together": "Playing all the new cards together"}


@dataclass(frozen=True)
class Design:
    rules: Rules
    candidates: list[CardValues]
    bots: tuple[Bot, ...]
    strong: Bot | None
    good_bot: Bot
    against: Sequence[tuple[Rules, int]]
    seed: int

    @cached_property
    def deck(self) -> list[CardValues]:
        return deck_of(self.rules)

    @cached_property
    def with_all(self) -> Rules:
        return self.rules.with_values(cards=[*self.deck, *self.candidates]) if self.candidates else self.rules

    @cached_property
    def with_each(self) -> list[Rules]:
        return [self.rules.with_values("--add", cards=[*self.deck, card]) for card in self.candidates]

    def first_part(self, players: int) -> Part:
        return Part("roster" if self.rules.game.probes.roster else "effects", players)

    def rules_for(self, part: Part) -> Rules:
        if part.kind == "together":
            return self.with_all
        return self.rules if part.candidate is None else self.with_each[part.candidate]

    def versions(self, part: Part) -> tuple[Rules, ...]:
        """What one set of weights learns. Both sides of a comparison share it, so that learning adds no luck."""
        rules = self.rules_for(part)
        return (rules, *(other for other, _ in self.against)) if rules is self.rules else (rules, self.rules)

    def plan(self, part: Part) -> Plan:
        rules, seed, against = self.rules_for(part), self.seed, self.against
        cards = list(range(len(self.deck))) if part.candidate is None else [len(self.deck)]
        if part.check:
            seed, against = fresh_seed(seed, 1), [(other, fresh_seed(its_seed, 1)) for other, its_seed in against]
        if part.card is not None or part.check.isdecimal():
            cards, against = [] if part.card is None else [part.card], ()
        bots = self._line_up(part.check)
        experiments = Experiments(rules, bots, part.players, seed, bool(part.check) and not bots[1:])
        if part.kind == "roster":
            return RosterPlan(rules, bots, part.players, seed)
        if part.kind == "areas":
            return experiments.areas(bots[0] if part.check else self.good_bot)
        if part.kind == "seats":
            return experiments.effects([])
        if part.kind == "forks":
            return experiments.forks(cards)
        if part.kind == "against":
            ((other, its_seed),) = against
            return replace(experiments, rules=other, seed=its_seed).forks(range(len(deck_of(other))))
        if rules is not self.rules:  # all its copies come and go together
            return experiments.effects([], [(self.rules, seed)])
        return experiments.effects(cards, against)

    def _line_up(self, check: str) -> tuple[Bot, ...]:
        if not (check and self.strong):
            return self.bots
        if check in (STRONG, STYLES):
            return strategies_of(self.strong) if check == STYLES else (self.strong,)
        return tuple(self.strong if str(index) == check else bot for index, bot in enumerate(self.bots))
