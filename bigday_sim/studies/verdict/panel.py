"""The bots that play a verdict's games at one table size, after they have learned the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from bigday_sim.core.bot import Bot
from bigday_sim.core.luck import fresh_seed
from bigday_sim.loading.registry import find_bot, is_installed
from bigday_sim.present.document import numbered
from bigday_sim.rules.document import Rules
from bigday_sim.sampling.teacher import Teacher
from bigday_sim.sampling.versions import strategies_of
from bigday_sim.studies.verdict.request import Request

STRONG_SEEDS, CASUAL_SEEDS = 100, 200
"""For `fresh_seed`, with the number of the learning added."""


@dataclass(frozen=True)
class Learning:
    """The bots of one kind of play, with the weights from one attempt at learning."""

    table: tuple[Bot, ...]
    """These play when seats and swings are measured."""
    strategies: tuple[Bot, ...]
    """These play when strategies are measured."""
    good_bot: Bot
    """It takes every seat when one of them is made to ignore a card."""
    seed_number: int | None

    def seed(self, seed: int) -> int:
        """Each learning has deals of its own."""
        return seed if self.seed_number is None else fresh_seed(seed, self.seed_number)


@dataclass(frozen=True, eq=False)
class Play:
    """One kind of play: strong or casual."""

    is_strong: bool
    leads: bool
    """Whether the verdict rests on it. Only this play measures the cost of ignoring a card."""
    players: int
    learnings: list[Learning]
    most_games: int
    least_games: int | None

    @property
    def names(self) -> list[str]:
        return [bot.label for bot in self.learnings[0].strategies]

    @property
    def strategies(self) -> dict[int, str]:
        """The bots that stand for a strategy, by their places: those committed to an area, and the user's own."""
        bots = self.learnings[0].strategies
        return {
            place: name
            for place, (bot, name) in enumerate(zip(bots, numbered(self.names), strict=True))
            if len(bots) > 1 and (bot.area or bot.values.get("style") or not is_installed(bot.name))
        }


Panels: TypeAlias = Mapping[int, Sequence[Play]]
"""By the number of players."""


def seat_panels(teacher: Teacher, request: Request) -> Panels:
    return {players: _seat_panel(teacher, request, request.versions, players) for players in request.sizes}


def _seat_panel(teacher: Teacher, request: Request, versions: Sequence[Rules], players: int) -> list[Play]:
    """The kinds of play, with the leading one first."""

    def learnings(table: Sequence[Bot], strategies: Sequence[Bot], good_bot: Bot, seeds: int) -> list[Learning]:
        found, attempts = [], _attempts([*table, good_bot])
        for bot in table:
            teacher.teach_side_by_side(bot, versions, players, attempts)
        for attempt in range(attempts):

            def taught(bots: Sequence[Bot], attempt: int = attempt) -> tuple[Bot, ...]:
                return tuple(teacher.taught(bot, versions, players, attempt) for bot in bots)

            # The first casual games are those of a tournament with the same seed.
            number = None if seeds == CASUAL_SEEDS and not attempt else seeds + attempt
            found.append(Learning(taught(table), taught(strategies), taught([good_bot])[0], number))
        return found

    plays, strong = [], request.strong
    if strong:
        by_learning = learnings([strong], strategies_of(strong), _able_to_ignore(strong, request), STRONG_SEEDS)
        plays.append(Play(True, True, players, by_learning, request.strong_games, request.least_games))
    good_bot = request.casual[0] if strong else _able_to_ignore(request.casual[0], request)
    by_learning = learnings(request.casual, request.casual, good_bot, CASUAL_SEEDS)
    return [*plays, Play(False, not strong, players, by_learning, request.casual_games, request.least_games)]


def _attempts(bots: Sequence[Bot]) -> int:
    learners = [bot.learner for bot in bots if bot.learner and bot.values["learn"]]
    return max((learner.attempts for learner in learners), default=1)


def _able_to_ignore(bot: Bot, request: Request) -> Bot:
    """In a user's game any bot can be forbidden a card. Elsewhere it takes one that learns what each card is worth."""
    game = request.rules.game
    if game.probes.zones or bot.learner or not game.has_cards:
        return bot
    usual = find_bot(game.bots.strong, game)
    return usual if request.strong else replace(usual.using(learn=0), caveat=None)
