"""`state.json`: what the workbench stores of a designer's work, and how an older format is read."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes
from bigday_sim.core.game import Game
from bigday_sim.loading.load_rules import rules_from
from bigday_sim.rules.toml_text import read_toml
from bigday_sim.workbench import deck
from bigday_sim.workbench.deck import Row

STATE_FORMAT, MAX_STATE = 2, 500_000_000


class StoredDraft(BaseModel):
    """See `Draft`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str
    rows: list[Row]
    typed: dict[str, str] = {}

    def with_own_cells(self, by_card: Mapping[str, Mapping[str, str]]) -> Self:
        return self.model_copy(update={"rows": [row.with_cells(own=by_card.get(row.id)) for row in self.rows]})


class Copy(BaseModel):
    """A file that Save made. The next Save writes to it again, unless another program has changed it."""

    name: str
    digest: str


class State(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int = STATE_FORMAT
    draft: StoredDraft
    undo: list[StoredDraft] = []
    redo: list[StoredDraft] = []
    versions: dict[str, StoredDraft]
    pinned: str
    saved: StoredDraft
    """The draft when it was last saved."""
    loaded: StoredDraft
    """What the user's files held when they were last read or written."""
    digests: list[str]
    """Of those files, at that moment."""
    copies: dict[str, Copy] = {}
    """By the name that each would have had if that had been free."""

    def with_drafts(self, change: Callable[[StoredDraft], StoredDraft]) -> Self:
        """With this change made to the draft, its history and its versions."""
        changed = {
            "draft": change(self.draft),
            "saved": change(self.saved),
            "undo": list(map(change, self.undo)),
            "redo": list(map(change, self.redo)),
            "versions": {name: change(version) for name, version in self.versions.items()},
        }
        return self.model_copy(update=changed)


def read_state(path: Path, game: Game, on_disk: Callable[[list[str]], StoredDraft | None]) -> State | None:
    """`on_disk` gives what the user's files hold, if they still have these digests."""
    if not path.exists():
        return None
    content = read_bytes(path, MAX_STATE)
    try:
        values = json.loads(content)
        if values["format"] == 1:
            values = _from_format_1(values, game, on_disk(values["digests"]))
        if values["format"] == STATE_FORMAT:
            state = State.model_validate(values)
            for draft in state.draft, state.saved, state.loaded, state.versions[state.pinned]:
                read_toml(draft.text, str(path))
            return state
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is damaged; move it elsewhere, and the workbench starts from your files.") from None
    raise InputError(f"{path} has format {values['format']!r}, and this bigday-sim reads {STATE_FORMAT}; upgrade it.")


def _from_format_1(values: dict[str, Any], game: Game, loaded: StoredDraft | None) -> dict[str, Any]:
    """Its cards had no ids. A card is known by its name, or else by its place in a deck of the same size."""

    def rows_in(text: str) -> list[Row]:
        return deck.rows_of(rules_from(text, "state.json", game))

    loaded = loaded or StoredDraft(text=values["saved"], rows=rows_in(values["saved"]))
    known = loaded.rows

    def with_ids(text: str, rows: list[Row], typed: dict[str, str]) -> StoredDraft:
        rows = deck.identified(rows, known)
        if len(rows) == len(known):
            kept, had = {row.id for row in rows}, {row.id for row in known}
            for place, before in enumerate(known):
                if before.id not in kept and rows[place].id not in had:
                    rows[place] = before.model_copy(update={"cells": rows[place].cells})
        return StoredDraft(text=text, rows=rows, typed=typed)

    def draft(old: dict[str, Any]) -> StoredDraft:
        return with_ids(old["text"], [Row(cells=cells) for cells in old["rows"]], old.get("typed", {}))

    return values | {
        "format": 2,
        "draft": draft(values["draft"]),
        "undo": list(map(draft, values.get("undo", ()))),
        "redo": list(map(draft, values.get("redo", ()))),
        "versions": {name: with_ids(text, rows_in(text), {}) for name, text in values["versions"].items()},
        "saved": with_ids(values["saved"], rows_in(values["saved"]), {}),
        "loaded": loaded,
    }
