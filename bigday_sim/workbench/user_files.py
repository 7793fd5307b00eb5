"""The files that the user named. They change only on saving, and never over a change made elsewhere."""

import re
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes, read_text, unused_name, write_durably
from bigday_sim.core.game import Game
from bigday_sim.loading.load_rules import game_of, load_rules, rules_from
from bigday_sim.loading.registry import DEFAULT_GAME, installed_game
from bigday_sim.present.document import listed
from bigday_sim.rules.card_files import read_cards
from bigday_sim.rules.document import Rules, default_rules
from bigday_sim.rules.spreadsheets.files import WITH_SHEET
from bigday_sim.rules.toml_text import read_toml
from bigday_sim.rules.write_back import EditedSheet, SheetCard, edited_sheet, read_sheet_cards
from bigday_sim.workbench import deck
from bigday_sim.workbench.draft import Draft, rules_in
from bigday_sim.workbench.merge import sheet_differences
from bigday_sim.workbench.state import Copy
from bigday_sim.workbench.toml_lists import child

NEW_RULES = "my-rules.toml"
SAVED_AS_A_COPY = (".ods", ".xls")


def digest_of(path: Path) -> str:
    """It is empty for a file that is gone, cannot be read, or has grown too large."""
    try:
        return sha256(read_bytes(path)).hexdigest()
    except InputError:
        return ""


def with_deck_from(rules: Rules, path: Path) -> Draft:
    """The rules with the cards of this file, and with its own columns if it is a spreadsheet."""
    draft = Draft.of(rules.with_cards(path, uses_own_columns=True))
    if path.suffix.casefold() == ".toml":
        return draft
    cards = read_sheet_cards(path, rules.game)
    return replace(draft, rows=[row.with_cells(own=card.own) for row, card in zip(draft.rows, cards, strict=True)])


@dataclass(frozen=True)
class UserFiles:
    rules: Path | None
    cards: Path | None
    game: str | None = None
    """As `--game` names it."""

    @property
    def paths(self) -> list[Path]:
        """Without the name of a workbook's sheet."""
        given = filter(None, (self.rules, self.cards))
        return [Path(named[1]) if (named := WITH_SHEET.fullmatch(str(path))) else path for path in given]

    @property
    def code(self) -> Path | None:
        """The file of a user's own game."""
        place = (self.game or "").rpartition(":")[0]
        return Path(place).expanduser() if place.endswith(".py") else None

    @property
    def folder(self) -> Path:
        """Where the workbench keeps its own files."""
        name = "+".join(path.name.replace(":", "-") for path in (self.rules, self.cards) if path)
        if self.paths:
            return self.paths[0].parent / f"{name}.workbench"
        name = re.sub(r"[^\w-]", "-", self.find_game().name)
        return (self.code.parent if self.code else Path()) / f"{name}.workbench"

    @property
    def has_spreadsheet(self) -> bool:
        return bool(self.cards and self.cards.suffix.casefold() != ".toml")

    @property
    def hold_the_deck(self) -> bool:
        """Whether Save writes the cards to one of these files. If not, it writes them to a new one."""
        return self.paths[-1].suffix.casefold() not in SAVED_AS_A_COPY if self.paths else False

    def find_game(self) -> Game:
        """A user's game is loaded again if its code has changed."""
        return game_of(None, self.game) if self.game else game_named_in(self.rules)

    def load(self, game: Game) -> Draft:
        rules = load_rules(self.rules, game)
        return with_deck_from(rules, self.cards) if self.cards else Draft.of(rules)

    def digests(self) -> list[str]:
        return list(map(digest_of, self.paths))

    def changed_since(self, digests: list[str]) -> list[Path]:
        return [path for path, now, was in zip(self.paths, self.digests(), digests, strict=False) if now != was]

    def rules_text(self, draft: Draft, loaded: Draft, with_the_deck: bool = True) -> str:
        """The user's rules file, or else the default one, with only those values changed that differ in the draft."""
        game = draft.game
        on_disk = rules_from(read_text(self.rules), str(self.rules), game) if self.rules else default_rules(game)
        rules = Draft.of(on_disk).with_sheet_of(draft).rules
        if not (with_the_deck and game.model.card_columns) or rules == draft.rules:
            return rules.text
        return deck.with_deck(rules.text, draft.cards, draft.rules, _renames(draft, loaded))

    def spreadsheet(self, draft: Draft, loaded: Draft) -> EditedSheet:
        """The user's spreadsheet, with only those cells changed that differ in the draft."""
        assert self.cards
        cards = [
            SheetCard(card, before.name if (before := loaded.row(row.id)) else None, row.own)
            for row, card in zip(draft.rows, draft.cards, strict=True)
        ]
        return edited_sheet(self.cards, draft.game, cards)


def game_named_in(rules: Path | None) -> Game:
    """Only the `game` key is read, so that stored work opens even if the rest of its file would now be refused."""
    named = child(read_toml(read_text(rules), str(rules)).values, "game") if rules else None
    try:
        return installed_game(str(named or DEFAULT_GAME))
    except InputError as error:
        raise InputError(f"{rules}: {error}") from None


def _renames(draft: Draft, loaded: Draft) -> dict[str, str]:
    return {row.name: before.name for row in draft.rows if (before := loaded.row(row.id)) and before.name != row.name}


@dataclass
class Saving:
    """One press of Save. Everything is worked out before anything is written."""

    files: UserFiles
    copies: dict[str, Copy]
    said: list[str] = field(default_factory=list)
    _writes: dict[Path, bytes] = field(default_factory=dict)

    def run(self, draft: Draft, loaded: Draft) -> None:
        files = self.files
        if files.cards:
            self._plan_deck(files.cards, draft, loaded)
        elif headings := [
            each for each in deck.own_headings(draft.rows) if any(row.own.get(each) for row in draft.rows)
        ]:
            self.said.append(f"A rules file cannot hold {listed(headings)}; Export the deck keeps them.")
        if files.rules:
            text = files.rules_text(draft, loaded, with_the_deck=not files.cards)
            if rules_in(text, draft.game) != rules_from(read_text(files.rules), str(files.rules), draft.game):
                self._plan(files.rules, text.encode())
        elif NEW_RULES in self.copies or (
            sheet_differences(loaded, draft) if files.cards else draft.rules != loaded.rules
        ):
            self._plan_copy(files.folder.with_name(NEW_RULES), files.rules_text(draft, loaded).encode(), "the rules")
        for path, content in self._writes.items():
            write_durably(path, content)

    def _plan_deck(self, path: Path, draft: Draft, loaded: Draft) -> None:
        if not draft.rows:
            raise InputError(f"The deck is empty, and {path} must have a card; add one, and save again.")
        if not self.files.has_spreadsheet:
            rules = draft.rules
            if [rules.checked(card, str(path)) for card in read_cards(path, draft.game)] != rules.stored_values()[
                "cards"
            ]:
                self._plan(path, deck.with_deck(read_text(path), draft.cards, rules, _renames(draft, loaded)).encode())
            return
        original, edited = self.files.paths[-1], self.files.spreadsheet(draft, loaded)
        copy = original.with_name(f"{original.stem}-edited.xlsx")
        if edited.content == read_bytes(original):
            if earlier := self.copies.get(copy.name):
                self.said.append(f"The deck is again that of {original}, so {earlier.name} is out of date.")
        elif self.files.hold_the_deck:
            self._plan(original, edited.content)
        else:
            self._plan_copy(copy, edited.content, "the deck")
        self.said += edited.notes

    def _plan(self, path: Path, content: bytes) -> None:
        self._writes[path] = content
        self.said.append(f"Saved {path}.")

    def _plan_copy(self, wanted: Path, content: bytes, what: str) -> None:
        earlier, digest = self.copies.get(wanted.name), sha256(content).hexdigest()
        path = wanted.with_name(Path(earlier.name).name) if earlier else wanted
        if not (earlier and digest_of(path) == earlier.digest):
            path = unused_name(wanted)
        if digest_of(path) != digest:
            self._writes[path] = content
            self.copies[wanted.name] = Copy(name=path.name, digest=digest)
            self.said.append(f"Saved {what} as {path}.")
