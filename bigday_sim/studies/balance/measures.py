"""What was measured of one card, or of the whole game, in one kind of play, and which flags that raises."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeAlias

from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.findings import STRONG, STYLES, Part
from bigday_sim.studies.balance.flags import DEAD, FAVOURS_SEAT, FAVOURS_STRATEGY, SWINGY, Thresholds
from bigday_sim.stats.swings import Effects, Swing
from bigday_sim.stats.paired import Paired

Fetch: TypeAlias = Callable[[Part], Summary]


class Measures:
    """Games are fetched only when a figure needs them. `where` is the `effects` part of the bots that were named. In
    `strong` play the same part is played by the strong bot, and for strategies by its styles."""

    def __init__(
        self, run: Manifest, fetch: Fetch, where: Part, strong: bool, index: int = 0, version: int = 1
    ) -> None:
        styles = run.options["strong"] if strong else ()
        self._run, self._fetch, self._index, self._version = run, fetch, index, version
        self._by_seat = where._replace(check=STRONG) if strong else where
        self._by_bot = where._replace(check=STYLES) if styles[1:] else self._by_seat
        self.limits = Thresholds(**run.options.get("thresholds", {}))
        self.strategies = len(styles) - 1 if strong else len(run.bots)
        """How many of the bots are judged. The plain strong bot, which comes last, follows no one plan."""
        self._swing, self._effects = cache(self._find_swing), cache(self._find_effects)

    def swing(self, alpha: float = ALPHA) -> Swing:
        return self._swing(alpha)

    def effects(self, of: str, alpha: float = ALPHA) -> Effects:
        """`of` is "bots" or "seats"."""
        return self._effects(self._by_bot if of == "bots" else self._by_seat, alpha)

    def paired(self, of: str = "seats", alpha: float = ALPHA) -> Paired:
        return Paired(self._fetch(self._by_bot if of == "bots" else self._by_seat), self._run.game.score_unit, alpha)

    def card_answers(self, alpha: float) -> Iterator[tuple[str, int | None, bool | None]]:
        """Each flag that a card could raise, whom it would favour, and whether it does."""
        yield DEAD, None, (dead := self.card_answer(DEAD, None, alpha))
        if not dead:
            yield SWINGY, None, self.card_answer(SWINGY, None, alpha)
            yield from ((name, who, self.card_answer(name, who, alpha)) for name, who in self._favours())

    def card_answer(self, name: str, who: int | None, alpha: float) -> bool | None:
        if who is None:
            return (self.limits.is_dead if name == DEAD else self.limits.is_swingy)(self.swing(alpha))
        test = self.limits.favours_bot if name == FAVOURS_STRATEGY else self.limits.favours
        return test(self.effects(side_of(name), alpha), who)

    def card_figure(self, name: str, who: int | None) -> Estimate:
        return self.swing().swing if who is None else getattr(self.effects(side_of(name)), side_of(name))[who]

    def game_answers(self, alpha: float) -> Iterator[tuple[str, int | None, bool | None]]:
        return ((name, who, self.game_answer(name, who, alpha)) for name, who in self._favours())

    def game_answer(self, name: str, who: int, alpha: float) -> bool | None:
        return self.limits.wins_too_often(self.game_figure(name, who, alpha), self._by_seat.players)

    def game_figure(self, name: str, who: int, alpha: float = ALPHA) -> Estimate:
        return self.paired(side_of(name), alpha).rates(side_of(name))[who]

    def _favours(self) -> list[tuple[str, int]]:
        bots, seats = range(self.strategies), range(self._by_seat.players)
        return [(FAVOURS_STRATEGY, bot) for bot in bots] + [(FAVOURS_SEAT, seat) for seat in seats]

    def _find_swing(self, alpha: float) -> Swing:
        return Swing.of(self._fetch(self._by_seat._replace(kind="forks")), self._index, alpha)

    def _find_effects(self, part: Part, alpha: float) -> Effects:
        return Effects.of(self._fetch(part), self._version, alpha)


def side_of(flag: str) -> str:
    return "bots" if flag == FAVOURS_STRATEGY else "seats"
