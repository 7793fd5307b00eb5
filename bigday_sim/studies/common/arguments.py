"""Numbers and ranges, as flags and as arguments give them."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeAlias

from bigday_sim.base.errors import InputError, mapping, whole_number
from bigday_sim.core.game import Game
from bigday_sim.rules.keys import plain_python
from bigday_sim.rules.toml_text import inline, parse_value
from bigday_sim.runs.plan import MAX_GAMES

Count: TypeAlias = int | float | str
PlayerCounts: TypeAlias = int | str | Iterable[int]
NUMBER = r"\s*(-?\d{1,9}(?:\.\d+)?)\s*"
MAX_VALUES = 2001


def game_count(games: Count, flag: str = "--games") -> int:
    """`1000`, `1_000_000`, `1,000`, `1e6`, `250k` or `2M`."""
    if isinstance(games, str):
        text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))|_", "", games.strip().casefold())
        if found := re.fullmatch(r"(\d{1,20}(?:\.\d{1,20})?(?:e\+?\d{1,2})?) ?([kmb]?)", text):
            amount = Decimal(found[1]) * 1000 ** " kmb".index(found[2] or " ")
            games = int(amount) if amount == int(amount) else games
        else:
            raise InputError(f"{flag} must be a number such as 5000, 250k, 2M or 1e6, not {games!r}.")
    return whole_number(flag, games, 1, MAX_GAMES)


def fraction(flag: str, value: float, low: float, high: float) -> float:
    if not low <= value <= high:
        raise InputError(f"{flag} must be from {low:g} to {high:g}, not {value:g}; 0.01 is one point of win rate.")
    return float(value)


def player_counts(players: PlayerCounts, game: Game) -> list[int]:
    """`4`, `2-5` or `2,4`."""
    if isinstance(players, str):
        spans = [re.fullmatch(r"\s*(\d{1,2})\s*(?:(?:-|–|\.\.)\s*(\d{1,2}))?\s*", part) for part in players.split(",")]
        counts = [n for span in spans if span for n in range(int(span[1]), int(span[2] or span[1]) + 1)]
        if not all(spans) or not counts:
            raise InputError(f"--players must be a number, or a range such as 2-5, not {players!r}.")
    else:
        counts = list(players) if isinstance(players, Iterable) else [players]
    for count in counts:
        game.check_players(count)
    return sorted(set(map(int, counts)))


def varied(vary: Mapping[str, str | Iterable[Any]]) -> dict[str, list[Any]]:
    given = mapping("vary", vary, '{"options.start_money": range(7)}')
    return {key: value_list(key, values) for key, values in given.items()}


def value_list(key: str, values: str | Iterable[Any]) -> list[Any]:
    """`0..6`, `0..20:5` in steps of 5, or `both,reward,nothing`."""
    if not isinstance(values, str):
        found = plain_python(list(values)) if isinstance(values, Iterable) else []
    elif span := re.fullmatch(r"\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*(?::\s*([1-9]\d{0,8}))?\s*", values):
        found = list(range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))[: MAX_VALUES + 1])
    else:
        found = [] if ".." in values else parse_value(f"[{values}]")
    if not 0 < len(found) <= MAX_VALUES:
        raise InputError(
            f"--vary {key} needs 1 to {MAX_VALUES:,} values, written as 0..6, 0..20:5 or a,b,c, not {values!r}."
        )
    return [value for index, value in enumerate(found) if value not in found[:index]]


def values_text(values: list[Any]) -> str:
    """The text that `value_list` reads back."""
    if all(type(value) is int for value in values) and values[2:] and values == list(range(values[0], values[-1] + 1)):
        return f"{values[0]}..{values[-1]}"
    return ",".join(map(inline, values))


def bounds(flag: str, span: str | Iterable[float]) -> tuple[float, float]:
    """`7..9`, or a pair."""
    found = re.fullmatch(rf"{NUMBER}\.\.{NUMBER}", span) if isinstance(span, str) else None
    given = found.groups() if found else () if isinstance(span, str) or not isinstance(span, Iterable) else span
    ends = [float(end) for end in given]
    if len(ends) < 2 or ends[0] > ends[-1]:
        raise InputError(f"{flag} needs a range from low to high, as in 7..9, not {span!r}.")
    return ends[0], ends[-1]
