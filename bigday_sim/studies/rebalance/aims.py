"""What `rebalance` is to achieve."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.paired import Measure, Paired
from bigday_sim.studies.common.arguments import bounds

MEASURES = {"strategies": Measure.BOT_WINS, "seats": Measure.SEAT_WINS, "rounds": Measure.ROUNDS}
USUAL_POINTS = {"strategies": 5.0, "seats": 3.0}
ROUND_IN_WIN_RATE = 0.05
"""For weighing one aim against another: a round too long counts as five points of win rate."""


@dataclass(frozen=True)
class Aim:
    name: str
    low: float
    high: float

    @property
    def words(self) -> str:
        if self.name == "rounds":
            return f"a mean length of {self.low:g} to {self.high:g} rounds"
        return f"all {self.name} within {50 * (self.high - self.low):.3g} percentage points of a fair share"

    @property
    def flag(self) -> str:
        value = f"{self.low:g}..{self.high:g}" if self.name == "rounds" else f"{50 * (self.high - self.low):.6g}"
        return f"{self.name}={value}"

    def estimates(self, paired: Paired) -> list[Estimate]:
        return paired.estimates(MEASURES[self.name])

    def miss(self, paired: Paired) -> float:
        """How far the intervals reach outside the aim: 0 only when it is surely met."""
        outside = sum(max(self.low - each.low, 0) + max(each.high - self.high, 0) for each in self.estimates(paired))
        return outside * (ROUND_IN_WIN_RATE if self.name == "rounds" else 1)


def read_aims(aims: Mapping[str, Any] | Iterable[str] | str, players: int) -> list[Aim]:
    """`seats`, `strategies=4` (points from a fair share) or `rounds=7..9`, as texts or as a mapping."""
    texts = [aims] if isinstance(aims, str) else aims
    pairs = aims.items() if isinstance(aims, Mapping) else [text.partition("=")[::2] for text in texts]
    found = [_aim(plain(name), value, players) for name, value in pairs]
    if not found:
        raise InputError("Give at least one --aim: strategies, seats, or rounds=LOW..HIGH.")
    return found


def _aim(name: str, value: Any, players: int) -> Aim:
    if name == "rounds":
        alone = isinstance(value, int | float) or (isinstance(value, str) and value.isdecimal())
        return Aim(name, *((float(value) - 0.5, float(value) + 0.5) if alone else bounds("--aim rounds", value)))
    if name not in USUAL_POINTS:
        raise InputError(f"--aim: there is no aim {name!r}; {suggest(name, [*USUAL_POINTS, 'rounds'])}")
    try:
        reach = (USUAL_POINTS[name] if value in (None, "") else float(value)) / 100
    except (TypeError, ValueError):
        reach = 0
    if not 0 < reach <= 1:
        raise InputError(f"--aim {name} takes the points allowed from a fair share, as in {name}=3, not {value!r}.")
    return Aim(name, 1 / players - reach, 1 / players + reach)
