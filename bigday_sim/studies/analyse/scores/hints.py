"""`--read-as`, with which a user settles what their file means, and the error that asks for it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from bigday_sim.base.errors import InputError, mapping, plain, suggest
from bigday_sim.base.shell import command_line

ReadAs: TypeAlias = Mapping[str, str | int | Sequence[str | int]]
ROWS = re.compile(r"(?P<sheet>.+!)?(?:(?P<first>\d{1,6})(?: ?- ?(?P<last>\d{1,6}))?|[A-Za-z]{1,3})")
LISTED, UNKNOWN, EACH_ROW, TOTALS = "listed", "unknown", "rows", "totals"
"""The values of `seats` and `games` that name no column."""


class Zeros(StrEnum):
    SCORES = auto()
    ABSENT = auto()


@dataclass(frozen=True)
class Hints:
    """Each is as the user typed it, and empty if they did not. Commas part the items of a list."""

    scores: str = ""
    games: str = ""
    seats: str = ""
    title: str = ""
    zeros: str = ""
    skip: str = ""
    keep: str = ""

    @classmethod
    def of(cls, read_as: ReadAs | None) -> "Hints":
        keys, values = [each.name for each in fields(cls)], {}
        for key, value in mapping("read_as", read_as, '{"scores": "Total"}').items():
            if plain(key) not in keys:
                raise InputError(f"--read-as has no key {key!r}; {suggest(key, keys)}")
            text = ",".join(map(str, value)) if isinstance(value, list | tuple | range) else str(value).strip()
            if value is None or not text:
                raise InputError(f"--read-as {key} needs a value, as in --read-as scores=Total.")
            values[plain(key)] = text
        hints = cls(**values)
        if hints.zeros and hints.zeros not in list(Zeros):
            raise InputError(f"--read-as zeros cannot be {hints.zeros!r}; {suggest(hints.zeros, map(str, Zeros))}")
        if both := row_labels(hints.skip) & row_labels(hints.keep):
            raise InputError(f"--read-as has row {min(both)} in both skip and keep; remove it from one.")
        return hints

    def pairs(self) -> list[str]:
        """As they are typed after `--read-as`."""
        return [f"{key}={value}" for key, value in vars(self).items() if value]


def from_pairs(texts: Iterable[str]) -> dict[str, str]:
    """From the `KEY=VALUE` texts that a user typed."""
    read_as: dict[str, str] = {}
    for text in filter(str.strip, texts):
        key, _, value = text.partition("=")
        if not (key.strip() and value.strip()):
            raise InputError(f"--read-as {text} needs a name, `=` and a value, as in --read-as scores=Total.")
        key, value = plain(key), value.strip()
        # Rows add to those that were given before, since each doubt is settled in its turn.
        read_as[key] = f"{read_as[key]},{value}" if key in ("skip", "keep") and key in read_as else value
    return read_as


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


@lru_cache(maxsize=8)
def row_labels(text: str) -> set[str]:
    """From `4,7-9` or `Spring!4`. Where each game has a column, its letter stands for a row's number."""
    labels = set()
    for item in items(text):
        found = ROWS.fullmatch(item)
        if not found or int(found["last"] or 0) in range(1, int(found["first"] or 0)):
            raise InputError(f"--read-as takes rows as in skip=4,7-9 or skip=Spring!4, not {item!r}.")
        if found["first"]:
            numbers = range(int(found["first"]), int(found["last"] or found["first"]) + 1)
            labels |= {f"{found['sheet'] or ''}{number}".casefold() for number in numbers}
        else:
            labels.add(item.casefold())
    return labels


class Choice(NamedTuple):
    meaning: str
    """A clause that can follow "If"."""
    key: str
    value: str

    @property
    def pair(self) -> str:
        return f"{self.key}={self.value}"


class Ambiguity(InputError):
    """The file could mean two things. The workbench offers each choice as a button."""

    def __init__(self, doubt: str, choices: Iterable[Choice], otherwise: str = "") -> None:
        """`otherwise` is a meaning that no hint can give, with how to change the file."""
        super().__init__(doubt, choices := list(choices), otherwise)
        self.doubt, self.choices, self.otherwise = doubt, choices, otherwise

    def __str__(self) -> str:
        flags = [f"If {each.meaning}, add --read-as {command_line([each.pair])}" for each in self.choices]
        return "\n  ".join(filter(None, [self.doubt, *flags, self.otherwise]))
