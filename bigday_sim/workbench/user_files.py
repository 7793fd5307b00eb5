"""The files that the user named. They change only on saving, and never over a change made elsewhere."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from bigday_sim.base.errors import InputError
from bigday_sim.base.files import read_bytes, read_text, write_atomically, write_beside_others, writing
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.loading.load_rules import load_rules, rules_from
from bigday_sim.rules.card_files import Card, read_cards
from bigday_sim.rules.document import Rules
from bigday_sim.rules.spreadsheets.files import WITH_SHEET
from bigday_sim.rules.write_back import edited_sheet, with_likely_renames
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
        on_disk = rules_from(read_text(self.rules), str(self.rules), BIG_DAY) if self.rules else load_rules()
        cards = [reading.card for reading in deck.read_rows(deck.rows_of(rules), rules) if reading.card]
        said = self._save_deck(self.cards, cards, rules) if self.cards else []
        if self.cards and self.rules:  # the rules file keeps its own deck
            rules = rules_from(deck.with_deck_of(rules.text, on_disk), rules.source, rules.game)
        if self.rules and rules != on_disk:
            said.append(_overwrite(self.rules, rules.text.encode()))
        elif not self.rules and rules != (on_disk.with_values(cards=cards) if self.cards else on_disk):
            path = write_beside_others(self.folder.with_name(NEW_RULES), rules.text.encode())
            said.append(f"Saved the rules as {path}.")
        return said

    def _save_deck(self, path: Path, cards: list[Card], rules: Rules) -> list[str]:
        if not cards:
            raise InputError(f"The deck is empty, and {path} must have a card; add one, and save again.")
        if path.suffix.casefold() == ".toml":
            on_disk = [rules.checked(card, str(path)) for card in read_cards(path, BIG_DAY)]
            if on_disk == rules.stored_values()["cards"]:
                return []
            return [_overwrite(path, deck.with_deck(read_text(path), cards, rules).encode())]
        original, edited = self.paths[-1], edited_sheet(path, BIG_DAY, with_likely_renames(path, BIG_DAY, cards))
        if edited.content == read_bytes(original):
            return []
        if edited.suffix == original.suffix:
            return [_overwrite(original, edited.content), *edited.notes]
        copy = write_beside_others(original.with_name(f"{original.stem}-edited{edited.suffix}"), edited.content)
        return [f"Saved the deck as {copy}.", *edited.notes]


def _overwrite(path: Path, content: bytes) -> str:
    with writing(path):
        mode = path.stat().st_mode
        write_atomically(path.resolve(), content)  # a link stays a link
        path.chmod(mode)
    return f"Saved {path}."
