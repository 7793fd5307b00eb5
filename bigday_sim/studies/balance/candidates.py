"""Cards that are not in the deck yet: `--add` and `--replace`."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.rules.card_files import read_cards, source_name
from bigday_sim.rules.document import Rules
from bigday_sim.rules.keys import plain_python
from bigday_sim.sampling.versions import deck_of

CardValues: TypeAlias = dict[str, Any]
CardSource: TypeAlias = str | PathLike[str] | Mapping[str, Any]


def read_candidates(rules: Rules, sources: Iterable[CardSource]) -> list[CardValues]:
    """Checked, with their defaults filled in, and without those that have no copies."""
    cards: list[CardValues] = []
    for source in sources:
        if not rules.game.has_cards:
            raise InputError(f"{rules.game.title} has no cards, so --add and --replace do not apply.")
        named = "the candidate card" if isinstance(source, Mapping) else source_name(source)
        given = [plain_python(dict(source))] if isinstance(source, Mapping) else read_cards(source, rules.game)
        if not given:
            raise InputError(f"{named} has no cards; write each as [[cards]].")
        for card in filter(lambda card: card["copies"], (rules.checked(each, named) for each in given)):
            if _find(card["name"], cards) is not None:
                raise InputError(f"{named}: two candidates are named {card['name']!r}; rename one.")
            cards.append(card)
    return cards


def change_candidates(
    rules: Rules, candidates: list[CardValues], changes: Mapping[str, Any]
) -> tuple[list[CardValues], dict[str, Any]]:
    """`--set` may name a candidate. This gives the candidates after those changes, and the changes that it made."""
    cards, made = list(candidates), {}
    for key, value in changes.items():
        section, _, rest = str(key).partition(".")
        name, _, own_key = rest.rpartition(".")
        if plain(section) == "cards" and (place := _find(name, cards)) is not None:
            alone = rules.with_values("--set", cards=[cards[place]]).changed({f"cards.0.{own_key}": value})
            cards[place], made[key] = deck_of(alone)[0], value
    return cards, made


def swap_in(
    rules: Rules, candidates: list[CardValues], swaps: Mapping[str, CardSource]
) -> tuple[Rules, list[CardValues]]:
    """The rules after the swaps, and the candidates that are left. NEW names a candidate, or is a card itself."""
    deck, left = deck_of(rules), list(candidates)
    for old, new in swaps.items():
        place = _find(old, deck)
        if place is None:
            raise InputError(f"--replace: the deck has no card {old!r}; {suggest(old, _names(deck))}")
        chosen = _find(new, left) if isinstance(new, str) else None
        if chosen is None and isinstance(new, str) and not Path(new).suffix:
            raise InputError(f"--replace: --add gave no card {new!r}; {suggest(new, _names(left))}")
        cards = read_candidates(rules, [new]) if chosen is None else [left.pop(chosen)]
        if len(cards) > 1:
            raise InputError(f"--replace: {new} has several cards; give it to --add, and name one of them here.")
        deck[place] = cards[0]
    left = rules.new_cards(left, "--add")
    for card in left:
        if _find(card["name"], deck) is not None:
            name = card["name"]
            raise InputError(f"--add: the deck already has {name!r}; rename it, or add --replace '{name}={name}'.")
    return rules.changed({"cards": deck}) if swaps else rules, left


def _names(cards: list[CardValues]) -> list[str]:
    return [card["name"] for card in cards]


def _find(name: str, cards: list[CardValues]) -> int | None:
    return next((index for index, each in enumerate(_names(cards)) if plain(each) == plain(name)), None)
