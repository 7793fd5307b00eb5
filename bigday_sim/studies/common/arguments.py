"""Numbers and ranges, as flags and as arguments give them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import combinations
from numbers import Real
from typing import Any, TypeAlias

from bigday_sim.base.errors import InputError, mapping, whole_number
from bigday_sim.core.game import Game
from bigday_sim.rules.document import Rules
from bigday_sim.rules.keys import Step, plain_python, resolve
from bigday_sim.rules.toml_text import inline, parse_value
from bigday_sim.runs.plan import MAX_GAMES

Count: TypeAlias = int | float | str
PlayerCounts: TypeAlias = int | str | Iterable[int]
NUMBER = r"\s*(-?\d{1,9}(?:\.\d+)?)\s*"
MAX_VALUES = 2001


def game_count(games: Count, flag: str = "--games") -> int:
    """`1000`, `1_000_000`, `1,000`, `1e6`, `250k` or `2M`."""
    if isinstance(games, str):
        refuse_dotted_thousands(flag, games)
        text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))|_", "", games.strip().casefold())
        if found := re.fullmatch(r"(\d{1,20}(?:\.\d{1,20})?(?:e\+?\d{1,2})?) ?([kmb]?)", text):
            amount = Decimal(found[1]) * 1000 ** " kmb".index(found[2] or " ")
            games = int(amount) if amount == int(amount) else games
        else:
            raise InputError(f"{flag} must be a number such as 5000, 250k, 2M or 1e6, not {games!r}.")
    return whole_number(flag, games, 1, MAX_GAMES)


def refuse_dotted_thousands(flag: str, text: str) -> None:
    """Where a whole number is meant, `1.000` is a thousand in much of the world, and one in the rest."""
    if found := re.search(r"\b\d+(?:\.\d{3})+(?![\deE]|\s*[kKmMbB])", text):
        raise InputError(
            f"{flag}: write {found[0]} without dots, as in {found[0].replace('.', '')}; a dot is a decimal point."
        )


def fraction(flag: str, value: float, low: float, high: float) -> float:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{flag} must be from {low:g} to {high:g}, not {value!r}; 0.01 is one point of win rate.")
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


def main_count(counts: Sequence[int], game: Game) -> int:
    """Of several numbers of players, the one whose figures head the JSON."""
    return min(counts, key=lambda count: abs(count - game.usual_players))


def varied(vary: Mapping[str, str | Iterable[Any]], rules: Rules) -> dict[str, list[Any]]:
    given = mapping("vary", vary, '{"options.start_money": range(7)}')
    paths = {key: path_of(key, rules) for key in given}
    for (first, earlier), (second, later) in combinations(paths.items(), 2):
        if earlier[: len(later)] == later:  # the second would undo the first
            raise InputError(f"--vary {first} and --vary {second} change the same value; leave one out.")
    return {key: value_list(key, values) for key, values in given.items()}


def path_of(key: str, rules: Rules) -> tuple[Step, ...]:
    """The same for every spelling of a key."""
    return tuple(resolve(rules.to_dict(), key, rules.model.per_seat))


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
    try:
        ends = [float(end) for end in given]
    except (TypeError, ValueError):
        ends = []
    if len(ends) < 2 or ends[0] > ends[-1]:
        raise InputError(f"{flag} needs a range from low to high, as in 7..9, not {span!r}.")
    return ends[0], ends[-1]
