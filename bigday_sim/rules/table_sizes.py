"""Values that differ with the number of players, such as `start_money = { 2 = [0, 1], 3-5 = 0 }`.

Any option may be such a table, and so may a card's `copies`. A game's model never sees one: the rules are split into
plain values for each size, each size is checked alone, and the tables are put together again for storing.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from bigday_sim.rules.faults import Fault, entry_name
from bigday_sim.rules.model import key_name

Values = dict[str, Any]
SIZES = re.compile(r"(?P<low>\d{1,2}) ?p? ?(?:(?:-|–|\.\.|to) ?(?P<high>\d{1,2})|\+)? ?(?:p|players?)?")
"""`3`, `3p`, `3-5`, `3 to 5 players` or `4+`."""
CELL_ENTRY = re.compile(r"\"?(?P<sizes>\d[^:=,;\"]{0,20}?)\"? *[:=] *(?P<copies>\d{1,9})(?:[\s,;/]+|$)")


class Varying(NamedTuple):
    """A key that holds a table by size."""

    path: tuple[str, ...]
    holder: Values
    """The options, or the card, that has the key."""
    key: str


def varying_keys(values: Values) -> Iterator[Varying]:
    """Keys may still be spelled as the file spells them."""
    for heading, section in values.items():
        if key_name(heading) == "options" and isinstance(section, dict):
            for key, value in section.items():
                if isinstance(value, dict):
                    yield Varying(("options", key_name(key)), section, key)
        elif key_name(heading) == "cards" and isinstance(section, list):
            for index, card in enumerate(section):
                for key, value in card.items() if isinstance(card, dict) else ():
                    if isinstance(value, dict) and key_name(key) == "copies":
                        yield Varying(("cards", entry_name(card, index), "copies"), card, key)


def by_size(table: Mapping[str, Any], sizes: range, is_per_seat: bool = False) -> dict[int, Any]:
    """The value for each size that the table lists. A ValueError's text follows the name of the key."""
    if not table:
        raise ValueError("is an empty table; give a value for a number of players, as in { 2 = 0 }.")
    found: dict[int, Any] = {}
    for written, value in table.items():
        listed = _sizes_in(written, sizes)
        if twice := found.keys() & listed:
            raise ValueError(f"has two values for {players_in_words(sorted(twice))}; remove one.")
        is_by_seat = is_per_seat and isinstance(value, list)
        if is_by_seat and len(value) != listed[-1]:
            raise ValueError(
                f"lists {len(value)} seats for {players_in_words(listed)}; list {listed[-1]}, or give one number."
            )
        found |= {size: value[:size] if is_by_seat else value for size in listed}
    return found


def _sizes_in(written: str, sizes: range) -> range:
    found = SIZES.fullmatch(written.strip().casefold())
    if not found:
        raise ValueError(f"has the key {written[:40]!r}, which is no number of players; write one such as 3, or 3-5.")
    low = int(found["low"])
    high = sizes[-1] if "+" in written else int(found["high"] or low)
    if low > high or low not in sizes or high not in sizes:
        raise ValueError(f"has a value for {written!r}, but the game is for {players_in_words(sizes)}; correct it.")
    return range(low, high + 1)


def split(values: Values, sizes: range, per_seat: Collection[str]) -> tuple[dict[int, Values], list[Fault]]:
    """Plain values for each size, or none if nothing varies, and the faults of the tables themselves.

    A size that a table does not list is left without that key, and so gets its default."""
    tables, faults = [], []
    for varying in varying_keys(values):
        try:
            tables.append((varying, by_size(varying.holder[varying.key], sizes, ".".join(varying.path) in per_seat)))
        except ValueError as error:
            faults.append(Fault(varying.path, str(error)))
    if faults or not tables:
        return {}, faults
    plain_values = {}
    for size in sizes:
        plain_values[size] = _copied(values)
        for varying, (_, table) in zip(list(varying_keys(plain_values[size])), tables, strict=True):
            if size in table:
                varying.holder[varying.key] = table[size]
            else:
                del varying.holder[varying.key]
    return plain_values, []


def _copied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copied(each) for key, each in value.items()}
    return [_copied(each) for each in value] if isinstance(value, list) else value


def as_table(values: Mapping[int, Any]) -> Any:
    """How a value for each size is stored: plainly if they are all alike, and otherwise by every size that has one."""
    first, *others = values.values()
    if all(other == first for other in others):
        return first
    return {str(size): value for size, value in values.items() if value is not None}


def shortened(table: Mapping[str, Any]) -> Values:
    """As a person would write it, with `3-5` for three sizes in a row that are alike."""
    if not all(map(str.isdecimal, table)):
        return dict(table)
    runs: list[list[str]] = []
    for size in sorted(table, key=int):
        if runs and int(runs[-1][-1]) == int(size) - 1 and table[runs[-1][-1]] == table[size]:
            runs[-1].append(size)
        else:
            runs.append([size])
    return {f"{run[0]}-{run[-1]}" if run[1:] else run[0]: table[run[0]] for run in runs}


def is_by_size(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and all(SIZES.fullmatch(key.casefold()) for key in value)


def read_cell(text: str) -> Values | None:
    """The table in a spreadsheet's cell such as `2p: 0, 3-5p: 1`, or None if the cell is not like that."""
    text = text.strip("{} ")
    entries = list(CELL_ENTRY.finditer(text))
    if not entries or "".join(entry[0] for entry in entries) != text:
        return None
    table = {re.sub(r"\s*p(layers?)?", "", entry["sizes"].casefold()): int(entry["copies"]) for entry in entries}
    return table if len(table) == len(entries) and is_by_size(table) else None


def as_cell(table: Mapping[str, Any]) -> str:
    """The `p` keeps a spreadsheet from taking `2: 0` for a time of day."""
    return ", ".join(
        f"{sizes}: {value}" if sizes.endswith("+") else f"{sizes.removesuffix('p')}p: {value}"
        for sizes, value in shortened(table).items()
    )


def players_in_words(sizes: Sequence[int]) -> str:
    """`1 player`, `2 or 4 players`, or `3 to 5 players`."""
    if len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1:
        return f"{sizes[0]} to {sizes[-1]} players"
    *others, last = sizes
    if others:
        return f"{', '.join(map(str, others))} or {last} players"
    return "1 player" if last == 1 else f"{last} players"
