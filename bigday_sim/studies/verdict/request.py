"""What a verdict is asked."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

from bigday_sim.base.errors import InputError, mapping, plain, suggest, warn
from bigday_sim.core.bot import Bot
from bigday_sim.rules.document import Rules
from bigday_sim.sampling.versions import deck_of

MOST_GAMES = 512_000
"""For one experiment. It is enough to settle any question, even one whose figure is exactly at its limit."""
MOST_SLOW_GAMES, MOST_SLOW_STRONG_GAMES = 60_000, 12_000


@dataclass(frozen=True)
class Limits:
    """Beyond these, a figure raises a flag. They are fractions here, and percentage points in `--threshold`."""

    swingy: float
    """The largest swing that a card may have."""
    must_chase: float
    """A seat that ignores the card must win at least this often."""
    too_strong: float
    too_weak: float
    """This and the one before are how far a holder's wins may be from those of the holders of other cards."""
    kills_area: float = 0.25
    """An area must keep this share of its points."""
    favours_strategy: float = 0.05
    favours_seat: float = 0.02
    whole_game: float = 0.05
    """How far a seat's or a strategy's wins may be from a fair share."""
    dead: float = 0.02

    @classmethod
    def at(cls, players: int, thresholds: Mapping[str, float]) -> Self:
        fair = 1 / max(players, 2)  # a solitaire is judged as if it were against a rival
        usual = cls(swingy=1.4 * fair, must_chase=fair / 2, too_strong=fair / 4, too_weak=fair / 4)
        return replace(usual, **{name: points / 100 for name, points in thresholds.items()})

    def with_margin(self, margin: float) -> Self:
        """Stricter by this share of each limit, or of 5 percentage points for the small ones."""
        step = 0.05 * margin
        return replace(
            self,
            swingy=self.swingy * (1 - margin),
            must_chase=self.must_chase * (1 + margin),
            too_strong=self.too_strong * (1 - margin),
            too_weak=self.too_weak * (1 - margin),
            kills_area=self.kills_area * (1 + margin),
            favours_strategy=self.favours_strategy - step,
            favours_seat=self.favours_seat - step / 2,
            whole_game=self.whole_game - step,
            dead=self.dead + step,
        )

    def in_points(self) -> dict[str, float]:
        return {name: round(100 * value, 6) for name, value in vars(self).items()}


def read_thresholds(given: Mapping[str, float | str] | None, names: list[str] | None = None) -> dict[str, float]:
    """`--threshold`, checked, in percentage points."""
    names, found = names or [field.name for field in fields(Limits)], {}
    for name, value in mapping("thresholds", given, '{"swingy": 30}').items():
        if plain(name) in ("tied", "chosen"):
            warn(f"--threshold {name} has no effect: a card is dead only if it changes next to nothing. See `dead`.")
            continue
        if plain(name) not in names:
            raise InputError(f"--threshold: there is no {name!r}; {suggest(name, names)}")
        try:
            found[plain(name)] = float(value)
        except (TypeError, ValueError):
            found[plain(name)] = -1
        if not 0 <= found[plain(name)] <= 200:
            raise InputError(f"--threshold {name} must be a number from 0 to 200, not {value!r}.")
    return found


@dataclass(frozen=True)
class OtherRules:
    """Those that `--against` sets beside the rules."""

    rules: Rules
    seed: int


@dataclass(frozen=True)
class Request:
    rules: Rules
    """Without the new cards."""
    new_cards: list[dict[str, Any]]
    sizes: list[int]
    casual: tuple[Bot, ...]
    has_named_bots: bool
    """Whether the user named the casual bots. The strong bot must then beat them, to be trusted."""
    strong: Bot | None
    """None for a quick look."""
    area_bot: Bot
    """The casual bot that must avoid each area in turn."""
    casual_games: int
    strong_games: int
    """This and the one before are the most that one experiment may play."""
    least_games: int | None
    """The fewest games for each figure, if the user wants narrower intervals than the flags need."""
    thresholds: Mapping[str, float]
    seed: int
    against: OtherRules | None = None

    @cached_property
    def with_each(self) -> list[Rules]:
        """For each new card, the rules with that card alone added to the deck."""
        return [self.rules.with_values("--add", cards=[*deck_of(self.rules), card]) for card in self.new_cards]

    @cached_property
    def with_all(self) -> Rules | None:
        """None if the new cards do not all fit in one deck."""
        if len(self.new_cards) < 2:
            return self.with_each[0] if self.new_cards else self.rules
        try:
            return self.rules.with_values("--add", cards=[*deck_of(self.rules), *self.new_cards])
        except InputError:
            return None

    def whole(self) -> Rules:
        """With all the new cards, and with the comments of the rules file."""
        return self.rules.with_added(self.new_cards, "--add")

    @property
    def versions(self) -> list[Rules]:
        """All the rules that are played. The strong bot learns them together."""
        together = [self.with_all] if self.with_all and len(self.new_cards) > 1 else []
        return [self.rules, *self.with_each, *together, *([self.against.rules] if self.against else [])]

    def limits(self, players: int) -> Limits:
        return Limits.at(players, self.thresholds)
