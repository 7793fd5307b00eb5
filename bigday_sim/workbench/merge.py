"""Setting two drafts side by side, and joining a change made in the user's files to the edits made here."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bigday_sim.workbench.deck import Row
from bigday_sim.workbench.draft import Draft, in_words

NOT_SET = "not set"


class Difference(NamedTuple):
    what: str
    before: str
    after: str


class Merged(NamedTuple):
    draft: Draft
    clashes: list[str]
    """What was changed in both, in different ways."""


def differences(before: Draft, after: Draft) -> list[Difference]:
    """In the rules. The designer's own columns are no part of those."""
    found = sheet_differences(before, after)
    for row in after.rows:
        if old := before.row(row.id):
            found += _cell_differences(row.name, old.cells, row.cells)
        else:
            found.append(Difference(row.name, "not in the deck", "in the deck"))
    return found + [Difference(row.name, "in the deck", "removed") for row in before.rows if not after.row(row.id)]


def sheet_differences(before: Draft, after: Draft) -> list[Difference]:
    return [
        Difference(in_words(key), before.fields.get(key) or NOT_SET, after.fields.get(key) or NOT_SET)
        for key in _changed(before.fields, after.fields)
    ]


def _cell_differences(card: str, before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[Difference]:
    for key in _changed(before, after):
        yield Difference(f"{card}: {key}", before.get(key, NOT_SET), after.get(key, NOT_SET))


def _changed(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    return [key for key in {**before, **after} if before.get(key, "") != after.get(key, "")]


def merged(base: Draft, mine: Draft, theirs: Draft, keeps_mine: bool) -> Merged:
    """`mine` and `theirs` both come from `base`. `keeps_mine` says which wins a clash."""
    merger = _Merger(keeps_mine)
    draft = theirs
    for key, count in mine.row_counts.items():
        if count != base.row_counts[key] == theirs.row_counts[key]:
            draft = draft.resized(key, count)
        elif count not in (base.row_counts[key], theirs.row_counts[key]):
            merger.clashes.append(f"the number of {key.replace('.', ' ')}")
            draft = draft.resized(key, count) if keeps_mine else draft
    fields = merger.cells("", base.fields, mine.fields, theirs.fields)
    typed = {key: fields[key] for key in draft.fields if fields.get(key, draft.fields[key]) != draft.fields[key]}
    return Merged(draft.edited(merger.rows(base, mine, theirs), typed), merger.clashes)


class _Merger:
    def __init__(self, keeps_mine: bool) -> None:
        self._keeps_mine, self.clashes = keeps_mine, list[str]()

    def cells(
        self, card: str, base: Mapping[str, str], mine: Mapping[str, str], theirs: Mapping[str, str]
    ) -> dict[str, str]:
        cells = dict(theirs)
        for key in _changed(base, mine):
            if theirs.get(key, "") not in (base.get(key, ""), mine.get(key, "")):
                self.clashes.append(f"{card}: {key}" if card else in_words(key))
                if not self._keeps_mine:
                    continue
            cells[key] = mine.get(key, "")
        return cells

    def rows(self, base: Draft, mine: Draft, theirs: Draft) -> list[Row]:
        """In the order of the file. A card that only the workbench has follows the card that it follows there."""
        rows = [row for each in theirs.rows if (row := self._row(base.row(each.id), mine.row(each.id), each))]
        place = 0
        for each in mine.rows:
            ids = [row.id for row in rows]
            if each.id in ids:
                place = ids.index(each.id) + 1
            elif row := self._row(base.row(each.id), each, None):
                rows.insert(place, row)
                place += 1
        return rows

    def _row(self, base: Row | None, mine: Row | None, theirs: Row | None) -> Row | None:
        if mine and theirs:
            base = base or Row()
            cells = self.cells(mine.name, base.cells, mine.cells, theirs.cells)
            return mine.model_copy(
                update={"cells": cells, "own": self.cells(mine.name, base.own, mine.own, theirs.own)}
            )
        left = mine or theirs
        if not (base and left):
            return left
        if not (_changed(base.cells, left.cells) or _changed(base.own, left.own)):
            return None
        self.clashes.append(f"whether {left.name} is in the deck")
        return mine if self._keeps_mine else theirs
