"""The rules as the search has changed them so far."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.rules.document import Rules
from bigday_sim.rules.keys import Step
from bigday_sim.sampling.versions import deck_of
from bigday_sim.studies.mending.findings import Edit

STALE = "(out of date) "


@dataclass(frozen=True)
class Draft:
    start: Rules
    rules: Rules
    """Without the comments of `start`, which would make each change slow."""
    locks: frozenset[tuple[Step, ...]]
    edits: Mapping[str, Edit] = field(default_factory=dict)

    @classmethod
    def of(cls, rules: Rules, locks: Iterable[str] = ()) -> Self:
        return cls(rules, rules.with_values(), frozenset(_locked_path(lock, rules) for lock in locks))

    def card(self, name: str) -> dict[str, Any]:
        return deck_of(self.rules)[self.index_of(name)]

    def index_of(self, name: str) -> int:
        return [card.name for card in self.rules.model.cards].index(name)

    def has(self, name: str, players: int) -> bool:
        return bool(self.rules.at(players).model.cards[self.index_of(name)].copies)

    def with_card(self, name: str, values: Mapping[str, Any], players: int | None = None) -> Self | None:
        """A basic card never changes."""
        return None if self.card(name).get("basic") else self._with(f"cards.{name}", name, values, players)

    def can_spare(self, name: str, at: Collection[int], sizes: Collection[int]) -> bool:
        """Whether the card, if it is left out `at` these table sizes, stays in at half of the `sizes` or more."""
        return 2 * sum(size not in at and self.has(name, size) for size in sizes) >= len(sizes)

    def leaving_out(self, name: str, sizes: Iterable[int]) -> Self | None:
        draft: Self | None = self
        for size in sizes:
            draft = draft.with_card(name, {"copies": 0}, size) if draft else None
        return draft

    def cutting(self, name: str) -> Self | None:
        """A card that is cut goes back to what its designer wrote, but for its copies."""
        others = {key: edit for key, edit in self.edits.items() if edit.card != name}
        rules = self.start.with_values().changed({key: edit.after for key, edit in others.items()})
        return replace(self, rules=rules, edits=others).with_card(name, {"copies": 0})

    def with_options(self, values: Mapping[str, Any], players: int) -> Self | None:
        return self._with("options", None, values, players if len(self.rules.game.players) > 1 else None)

    def _with(self, table: str, card: str | None, values: Mapping[str, Any], players: int | None) -> Self | None:
        """None if a value is locked, or the rules do not allow it."""
        edits, changes = dict(self.edits), {}
        for column, value in values.items():
            path = self.rules.path_of(f"{table}.{column}")
            if any(path[: len(lock)] == lock or lock[: len(path)] == path for lock in self.locks):
                return None
            key = f"{table}.{column}.{players}p" if players else f"{table}.{column}"
            before = (self.start.at(players) if players else self.start)[f"{table}.{column}"]
            edits[key], changes[key] = Edit(key, card, column, players, before, value), value
        try:
            rules = self.rules.changed(changes)
        except InputError:
            return None
        return replace(self, rules=rules, edits={key: edit for key, edit in edits.items() if edit.after != edit.before})

    @property
    def stale_text(self) -> dict[str, str]:
        """Leaving a card out, or having fewer of it, does not change what it says."""
        changed = {edit.card for edit in self.edits.values() if edit.card and edit.column != "copies"}
        return {
            card["name"]: card["text"] for card in deck_of(self.start) if card["name"] in changed and card.get("text")
        }

    def finished(self) -> Rules:
        """With the comments of the rules that it started from. A text that may no longer be true is marked."""
        marks = {f"cards.{name}.text": STALE + text.removeprefix(STALE) for name, text in self.stale_text.items()}
        return self.start.changed({key: edit.after for key, edit in self.edits.items()} | marks)


def _locked_path(lock: str, rules: Rules) -> tuple[Step, ...]:
    names = [card["name"] for card in deck_of(rules)]
    for index, name in enumerate(names):
        if plain(name) == plain(lock):
            return "cards", index
    if "." not in lock and plain(lock) not in ("options", "cards"):
        raise InputError(
            f"--lock {lock}: there is no such card; {suggest(lock, names)} It also takes a key, such as "
            "cards.NAME.points or options.start_money."
        )
    try:
        return rules.path_of(lock)
    except InputError as error:
        raise InputError(f"--lock {error}") from None
