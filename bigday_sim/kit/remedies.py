"""The changes that are tried in a user's game. Nothing says what a number means, so each is tried both ways."""

from collections.abc import Iterator, Mapping
from typing import Any

from bigday_sim.core.probes import Changes, Ladder, Remedies, printable_above, printable_below
from bigday_sim.kit.model import Option

MOST_STEPS = 6


class KitRemedies(Remedies):
    seat_bonuses = ()

    def __init__(self, options: Mapping[str, Option], columns: Mapping[str, Option]) -> None:
        self._options, self._columns = _numeric(options), _numeric(columns)

    def other_set_ups(self, model: Any) -> Iterator[Changes]:
        for option in self._options:
            value = getattr(model.options, option)
            nearby = [*_smaller(value), *_larger(value), 0]
            yield from (
                {option: each}
                for each in sorted(set(nearby) - {value}, key=lambda each: abs(each - value))[:MOST_STEPS]
            )

    def weaker(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        """A column that is at its default is no part of the card's idea, and one that is not never goes back to 0."""
        own = [column for column, default in self._columns.items() if card[column] != default]
        for column in own:
            yield [{column: value} for value in _smaller(card[column])]
            yield [{column: value} for value in _larger(card[column])]
        if isinstance(card["copies"], int):
            yield [{"copies": copies} for copies in printable_below(card["copies"])]

    def livelier(self, card: Mapping[str, Any]) -> Iterator[Ladder]:
        return (ladder for ladder in self.weaker(card) if ladder and "copies" not in ladder[0])


def _numeric(specs: Mapping[str, Option]) -> dict[str, int]:
    """The defaults of those that are numbers."""
    return {name: spec[0] for name, spec in specs.items() if not isinstance(spec, bool) and isinstance(spec[0], int)}


def _smaller(value: int) -> list[int]:
    return [size if value > 0 else -size for size in printable_below(abs(value))]


def _larger(value: int) -> list[int]:
    return [size if value >= 0 else -size for size in printable_above(abs(value), MOST_STEPS)]
