"""What came of mending a deck: the rules, a copy of each spreadsheet, and a page for a publisher."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bigday_sim.base.errors import InputError, warn
from bigday_sim.base.files import user_path, write_beside_others
from bigday_sim.present.document import Document
from bigday_sim.rules.cards import same_name
from bigday_sim.rules.write_back import edited_sheet, read_sheet_cards
from bigday_sim.sampling.versions import deck_of
from bigday_sim.store.manifest import Manifest
from bigday_sim.studies.common.result import Result, entry, frame, new_document
from bigday_sim.studies.mending import words
from bigday_sim.studies.mending.search import Outcome
from bigday_sim.studies.verdict.findings import Verdict
from bigday_sim.studies.verdict.grid import grid
from bigday_sim.studies.verdict.words import Narrator, method, sample_of

if TYPE_CHECKING:
    from pandas import DataFrame

RULES_FILE = "rebalanced.toml"


class MendedDeck(Result):
    """`rules` are the new rules, and `met` says whether a verdict on fresh games found them sound. `unmended` names the
    cards that no number would mend, and `stale_text` those whose text needs rewriting."""

    def __init__(self, manifest: Manifest, before: Verdict, outcome: Outcome, sources: Sequence[object]) -> None:
        super().__init__(manifest)
        self.rules, self._before, self._mending = outcome.rules, before, outcome.mending
        self._sheets = [user_path(each) for each in sources if isinstance(each, str | PathLike) and each]
        self.met = bool(self._mending.after.is_sound)
        self.unmended = [each.card for each in self._mending.unmended]
        self.stale_text = list(self._mending.stale_text)
        self.rules_file: Path | None = None
        self.sheet_files: list[Path] = []

    @property
    def changes(self) -> "DataFrame":
        return frame(self._main_entries(), "key", if_empty="key card players before after")

    @property
    def table(self) -> "DataFrame":
        """The flags of each card, and of the game as a whole, before and after."""
        return frame(self._standings())

    def save_files(self, folder: str | PathLike[str]) -> None:
        """Write the rules, and a copy of each spreadsheet whose cards changed. No other file is ever replaced."""
        folder = user_path(folder)
        self.rules_file = write_beside_others(folder / RULES_FILE, self.rules.text.encode())
        self.sheet_files = [write_beside_others(folder / name, content) for name, content in self._sheet_copies()]

    def _sheet_copies(self) -> Iterator[tuple[str, bytes]]:
        """A card's text is the designer's to rewrite, so its cell stays as it was."""
        changed, game = {same_name(edit.card) for edit in self._mending.edits if edit.card}, self.rules.game
        new = {same_name(card["name"]): card for card in deck_of(self.rules) if same_name(card["name"]) in changed}
        for path in self._sheets:
            if path.suffix.casefold() == ".toml":
                continue
            try:
                old = [each.card for each in read_sheet_cards(path, game)]
                if not any(same_name(card["name"]) in new for card in old):
                    continue
                cards = [_with_text_of(card, new.get(same_name(card["name"]), card)) for card in old]
                copy = edited_sheet(path, game, cards)
            except InputError as error:  # the rules file has every change, so nothing is lost
                warn(f"No copy of {path} was made. {error}")
                continue
            for note in copy.notes:
                warn(note)
            yield f"{path.name.partition(path.suffix.partition(':')[0])[0]}-rebalanced{copy.suffix}", copy.content

    def _main_entries(self) -> list[dict[str, Any]]:
        return [
            {"key": edit.key, "card": edit.card, "players": edit.players, "before": edit.before, "after": edit.after}
            for edit in self._mending.edits
        ]

    def _standings(self) -> list[dict[str, Any]]:
        after = self._mending.after
        return [
            {"card": name, "before": self._before.standing(name).flags, "after": after.standing(name).flags}
            for name in (*self._before.cards, None)
        ]

    def _facts(self) -> dict[str, Any]:
        mending = self._mending
        return {
            "games": mending.after.tables[0].casual.game.rounds.games,
            "met": self.met,
            "changes": self._main_entries(),
            "unmended": self.unmended,
            "stale_text": self.stale_text,
            "set_up": mending.set_up,
            "flags": self._standings(),
            "shares": [entry(**vars(share), games=share.effect.games) for share in mending.shares],
        }

    def document(self) -> Document:
        run, mending = self._manifest, self._mending
        lines = words.summary(mending) if not (self.met and not mending.edits) else ["The rules are sound as they are."]
        if not self.met:
            lines += Narrator.of(run, mending.after).faults_left()
        document = new_document(run, "rebalance", sample_of(mending.after), lines)
        before = Narrator.of(run, self._before)
        document.details = (
            [f"Before the changes: {' '.join(before.first_screen())}"] if mending.edits else ["No change."]
        )
        tables = [words.changes_table(mending), words.stale_table(mending)]
        if mending.edits:
            tables.append(grid(self._before, run, "The verdict before"))
        tables.append(grid(mending.after, run, "The verdict after" if mending.edits else "The verdict"))
        document.tables = [table for table in tables if table.rows]
        document.rules_text, document.meanings = self.rules.text, self.rules.meanings()
        document.method = method(run, mending.after)
        return document


def _with_text_of(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in new.items() if key != "text"} | {key: old[key] for key in old if key == "text"}
