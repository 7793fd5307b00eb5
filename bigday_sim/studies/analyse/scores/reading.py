"""What was read from a file of scores."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from bigday_sim.present.document import listed, player_count

MOST_NAMED = 8


class Playtest(BaseModel):
    scores: list[float]
    in_seat_order: bool
    rounds: int | None


class Reading(BaseModel):
    """An analysis that was stored before columns were recorded has only its games."""

    games: list[Playtest]
    score_columns: list[str] = []
    seat_columns: list[str] = []
    round_columns: list[str] = []
    sheets: list[str] = []
    """The tabs that were read, in a workbook of several."""
    notices: list[str] = []
    """What was left out, and why."""

    @property
    def sizes(self) -> dict[int, int]:
        """The number of games for each number of players, with the commonest first."""
        return dict(Counter(len(game.scores) for game in self.games).most_common())

    @property
    def sentence(self) -> str:
        sizes = [f"{counted(games, 'game')} of {player_count(size)}" for size, games in self.sizes.items()]
        text = f"Read {listed(sizes)}"
        if self.sheets:
            text += f" from {named('sheet', self.sheets)}"
        if not self.score_columns:
            return f"{text}."
        parts = [f"scores from {named('column', self.score_columns)}", self._seats()]
        if self.round_columns:
            parts.append(f"rounds from {listed(self.round_columns)}")
        return f"{text}: {'; '.join(parts)}."

    def _seats(self) -> str:
        known = sum(game.in_seat_order for game in self.games)
        if not known:
            return "seats unknown"
        text = f"seats from {listed(self.seat_columns)}" if self.seat_columns else "seats in the order listed"
        return text if known == len(self.games) else f"{text}, in {counted(known, 'game')}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def named(noun: str, names: Sequence[str]) -> str:
    """`row 4`, or `rows 4, 5 and 9`. A long list is cut short."""
    if len(names) > MOST_NAMED + 1:
        names = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED:,} more"]
    return f"{noun} {names[0]}" if len(names) == 1 else f"{noun}s {listed(names)}"
