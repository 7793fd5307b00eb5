"""When a measure is a flag. Each test gives True or False where the whole interval says so, else None."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.core.game import Game
from bigday_sim.stats.intervals import Estimate
from bigday_sim.stats.swings import Effects, Swing

DEAD, SWINGY, FAVOURS_STRATEGY, FAVOURS_SEAT = "dead", "swingy", "favours-strategy", "favours-seat"
TOO_STRONG, TOO_WEAK = "too-strong", "too-weak"
FOR_ROSTERS = ("too_strong", "too_weak")


@dataclass(frozen=True)
class Thresholds:
    """In percentage points of win rate, but for two percentages: `tied` of the card's resolutions, and `chosen` of the
    times that it would be by chance."""

    dead: float = 2
    tied: float = 60
    chosen: float = 25
    swingy: float = 35
    favours_strategy: float = 5
    favours_seat: float = 2
    whole_game: float = 5
    too_strong: float = 58
    too_weak: float = 42

    @classmethod
    def read(cls, given: Mapping[str, float | str], game: Game) -> dict[str, float]:
        """All those that apply to the game's roster, or to its deck."""
        values = {
            name: value for name, value in asdict(cls()).items() if (name in FOR_ROSTERS) == bool(game.probes.roster)
        }
        for unused in ("dead", "tied") if game.probes.zones else ("chosen",):
            values.pop(unused, None)
        for name, value in given.items():
            if plain(name) not in values:
                raise InputError(f"--threshold: there is no {name!r}; {suggest(name, values)}")
            try:
                values[plain(name)] = float(value)
            except ValueError:
                values[plain(name)] = -1
            if not 0 <= values[plain(name)] <= 200:
                raise InputError(f"--threshold {name} must be a number from 0 to 200, not {value!r}.")
        return values

    def is_dead(self, card: Swing) -> bool | None:
        if card.chosen is None:
            return _either(_opposite(_beyond(card.swing, self.dead)), above(card.all_tied, self.tied))
        # An ordinary card is worth as much as the one that it is swapped for, so a small swing is no fault. A strong
        # one may be seldom chosen because the move gives it up.
        if above(card.swing, self.swingy / 2 * (card.whole_win or 1)):
            return False
        return _opposite(above(card.chosen, self.chosen)) if card.chosen.games else False

    def is_swingy(self, card: Swing) -> bool | None:
        return _beyond(card.swing, self.swingy * (card.whole_win or 1))

    def swingy_limit(self, card: Swing) -> float:
        """As it is shown."""
        return self.swingy * (card.whole_win or 1) * card.scale / 100

    def favours_bot(self, card: Effects, bot: int) -> bool | None:
        gains = above(card.bots[bot], self.favours_strategy)
        leads = above(card.win_rates[bot], 100 / len(card.seats) + self.favours_strategy)
        return _opposite(_either(_opposite(gains), _opposite(leads)))

    def favours(self, card: Effects, seat: int) -> bool | None:
        return above(card.seats[seat], self.favours_seat)

    def is_too_weak(self, rate: Estimate) -> bool | None:
        return _opposite(above(rate, self.too_weak))

    def wins_too_often(self, rate: Estimate, players: int) -> bool | None:
        return above(rate, 100 / players + self.whole_game)


def above(estimate: Estimate, points: float) -> bool | None:
    if estimate.games and (estimate.low > points / 100 or estimate.high < points / 100):
        return estimate.low > points / 100
    return None


def _beyond(estimate: Estimate, points: float) -> bool | None:
    return _either(above(estimate, points), _opposite(above(estimate, -points)))


def _either(first: bool | None, second: bool | None) -> bool | None:
    return first or second or (None if None in (first, second) else False)


def _opposite(answer: bool | None) -> bool | None:
    return None if answer is None else not answer
