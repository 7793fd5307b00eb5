"""What a balance run found at one table size. It reads only the manifest and the summaries."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bigday_sim.present.document import numbered
from bigday_sim.runs.summary import Summary
from bigday_sim.stats.intervals import ALPHA, Estimate
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.balance.flags import Thresholds
from bigday_sim.sampling.versions import fork_games

HELD, FAILED, UNTOLD, UNTESTED = "held", "failed", "could not be told", "not tested"
STRONG, STYLES = "strong", "styles"


class Part(NamedTuple):
    """One experiment of a run."""

    kind: str
    """`effects`, `forks`, `areas`, `together`, `seats` or `roster`, or `against` for the other rules' forks."""
    players: int
    candidate: int | None = None
    """Which candidate card is in the deck, as its last card."""
    check: str = ""
    """The `strong` bot has every seat, or its `styles` play, or it takes the place of bot `N`. The first release
    wrote `all` for the first."""
    card: int | None = None
    """The one card that is measured, if not all."""

    @property
    def name(self) -> str:
        details = [f"{field}-{value}" for field, value in self._asdict().items() if value not in (None, "")]
        return "-".join([self.kind, *details[1:]]) if self.kind != "roster" else self.kind


@dataclass(frozen=True)
class Component:
    """A card or a fighter: what is judged."""

    name: str
    index: int
    candidate: int | None


@dataclass
class Flag:
    name: str
    component: Component | None
    """None for the whole game."""
    who: int | None = None
    """The bot or the seat."""
    check: str = UNTESTED
    second_opinion: Estimate | None = None


class Findings(ABC):
    """A subclass measures one kind of component. Flags, thresholds and the correction are the same for all."""

    components: list[Component]
    """Ranked."""
    comparisons: int

    def __init__(self, run: Manifest, players: int, fetch: Callable[[Part], Summary]) -> None:
        self.run, self.players, self.fetch = run, players, fetch
        self.bots, self.thresholds = numbered(run.names), Thresholds(**run.options.get("thresholds", {}))

    @abstractmethod
    def judge(self) -> list[tuple[Flag, bool | None]]:
        """Each flag that could be raised: True or False where its whole interval says so, and otherwise None."""

    @property
    def alpha(self) -> float:
        return ALPHA / max(self.comparisons, 1)

    @cached_property
    def _answers(self) -> list[tuple[Flag, bool | None]]:
        return self.judge()

    @cached_property
    def flags(self) -> list[Flag]:
        return [flag for flag, answer in self._answers if answer]

    def flag_names(self, component: Component | None) -> list[str]:
        return list(dict.fromkeys(flag.name for flag in self.flags if flag.component == component))

    def undecided(self, component: Component | None) -> list[str]:
        """The flags that more games might raise, since an interval straddles the threshold."""
        names = (flag.name for flag, answer in self._answers if flag.component == component and answer is None)
        return [name for name in dict.fromkeys(names) if name not in self.flag_names(component)]


def games_for(part: Part, run: Manifest) -> int:
    games = (part.check and run.settings["check_games"]) or run.games
    if part.kind == "against":
        return fork_games(games, run.settings["against"]["rules"]["cards"], run.game.swaps_cards)
    if part.kind == "forks":
        return fork_games(games, run.settings["deck"], run.game.swaps_cards)
    return max(games // 2, 1) if part.kind == "areas" else games
