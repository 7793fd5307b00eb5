"""The files that the user named. They change only on saving, and never over a change made elsewhere."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes, read_text, write_atomically, write_beside_others, writing
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.loading.load_rules import load_rules
from bigday_sim.rules.card_files import Card, read_cards
from bigday_sim.rules.document import Rules
from bigday_sim.rules.spreadsheets import WITH_SHEET, split_rows
from bigday_sim.workbench import deck

NEW_RULES = "my-rules.toml"


@dataclass(frozen=True)
class UserFiles:
    rules: Path | None
    cards: Path | None

    @property
    def paths(self) -> list[Path]:
        """Without the name of a workbook's sheet."""
        given = filter(None, (self.rules, self.cards))
        return [Path(named[1]) if (named := WITH_SHEET.fullmatch(str(path))) else path for path in given]

    @property
    def folder(self) -> Path:
        """Where the workbench keeps its own files."""
        name = "+".join(path.name.replace(":", "-") for path in (self.rules, self.cards) if path) or BIG_DAY.name
        return (self.paths[0].parent if self.paths else Path()) / f"{name}.workbench"

    def load(self) -> Rules:
        rules = load_rules(self.rules)
        if rules.game is not BIG_DAY:
            raise InputError(f"--rules {self.rules} is for {rules.game.title}; the workbench is for {BIG_DAY.title}.")
        return load_rules(rules, cards=self.cards)

    def digests(self) -> list[str]:
        return [sha256(read_bytes(path)).hexdigest() if path.is_file() else "" for path in self.paths]

    def changed_since(self, digests: list[str]) -> list[Path]:
        try:
            return [path for path, now, was in zip(self.paths, self.digests(), digests, strict=False) if now != was]
        except InputError:  # it can no longer be read, or has grown too large
            return self.paths

    def save(self, rules: Rules) -> list[str]:
        """Write each file whose part has changed, and say what was done."""
        said, on_disk = [], load_rules(self.rules)
        cards = [reading.card for reading in deck.read_rows(deck.rows_of(rules), rules) if reading.card]
        if self.cards and rules["cards"] != self.load()["cards"]:
            if not cards:
                raise InputError(f"The deck is empty, and {self.cards} must have a card; add one, and save again.")
            said.append(self._save_deck(self.cards, cards, rules))
        if self.cards and self.rules:  # the rules file keeps its own deck
            rules = Rules(deck.with_deck_of(rules.text, on_disk), rules.source, rules.game)
        if self.rules and rules != on_disk:
            said.append(_overwrite(self.rules, rules.text.encode()))
        elif not self.rules and rules != (on_disk.with_values(cards=cards) if self.cards else on_disk):
            path = write_beside_others(self.folder.with_name(NEW_RULES), rules.text.encode())
            said.append(f"Saved the rules as {path}.")
        return said

    def _save_deck(self, path: Path, cards: list[Card], rules: Rules) -> str:
        if path.suffix.casefold() == ".toml":
            return _overwrite(path, deck.with_deck(read_text(path), cards, rules).encode())
        if headings := _plain_headings(path):
            return _overwrite(path, deck.as_spreadsheet(deck.rows_of(rules), headings))
        original = self.paths[-1]
        copy = write_beside_others(
            original.with_name(f"{original.stem}-edited.csv"), deck.as_spreadsheet(deck.rows_of(rules))
        )
        return f"Saved the deck as {copy}. {original} is unchanged, as it has columns or a layout that would be lost."


def _plain_headings(path: Path) -> list[str]:
    """Those of a CSV file that holds nothing but cards, so that writing it again loses nothing."""
    if path.suffix.casefold() != ".csv":
        return []
    headings, *rows = [row for row in split_rows(read_text(path), ",") if "".join(row).strip()]
    return headings if set(headings) <= set(deck.KEYS) and len(rows) == len(read_cards(path, BIG_DAY)) else []


def _overwrite(path: Path, content: bytes) -> str:
    with writing(path):
        mode = path.stat().st_mode
        write_atomically(path.resolve(), content)  # a link stays a link
        path.chmod(mode)
    return f"Saved {path}."
