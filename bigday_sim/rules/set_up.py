"""A game's options and its changes to the deck, put as a rulebook would put them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bigday_sim.rules.formulas.words import joined
from bigday_sim.rules.model import RulesModel, all_values
from bigday_sim.rules.table_sizes import players_in_words
from bigday_sim.rules.toml_text import inline

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def set_up_sentences(models: Mapping[int, Any], default: Any, sizes: Iterable[int]) -> list[str]:
    """`models` has the rules for every size of table, and `sizes` are those to tell of."""
    sizes = list(sizes)
    sentences: list[str] = []
    for option, usual in getattr(default, "options", ()):
        values = {size: getattr(model.options, option) for size, model in models.items()}
        sentences += _option(type(default), option, values, usual, sizes)
    return sentences + list(_copies(models, sizes))


def _option(
    model: type[RulesModel], option: str, values: Mapping[int, Any], usual: Any, sizes: list[int]
) -> Iterator[str]:
    groups, is_per_seat = _sizes_by_value(values, sizes), f"options.{option}" in model.per_seat
    varies = len(set(values.values())) > 1
    for value, group in groups.items():
        if is_per_seat:
            amounts = value[: group[-1]] if isinstance(value, tuple) else (value,)
            clause = _seats(model, option, amounts, says_player=not varies)
        elif varies or value != usual:
            clause = f"the option {option} is {'not set' if value is None else inline(all_values(value))}"
        else:
            clause = ""
        if clause and varies:
            yield f"With {players_in_words(group)}, {clause}."
        elif clause:
            yield f"{clause[0].upper()}{clause[1:]}."


def _seats(model: type[RulesModel], option: str, amounts: tuple[int, ...], says_player: bool) -> str:
    """`the second starts with $1, and the third and fourth with $2`. Seats that get nothing are not named."""
    if len(set(amounts)) == 1:
        return f"each player starts with {model.amount_in_words(option, amounts[0])}" if amounts[0] else ""
    clauses: list[str] = []
    for amount in dict.fromkeys(filter(None, amounts)):
        seats = [_ordinal(seat) for seat, each in enumerate(amounts) if each == amount]
        if clauses:
            subject = f"the {joined(seats)}"
        elif seats[1:]:
            subject = f"the {joined(seats)} players start" if says_player else f"the {joined(seats)} start"
        else:
            subject = f"the {seats[0]} player starts" if says_player else f"the {seats[0]} starts"
        clauses.append(f"{subject} with {model.amount_in_words(option, amount)}")
    return clauses[0] if len(clauses) == 1 else f"{', '.join(clauses[:-1])}, and {clauses[-1]}"


def _ordinal(seat: int) -> str:
    return ORDINALS[seat] if seat < len(ORDINALS) else f"{seat + 1}th"


def _copies(models: Mapping[int, Any], sizes: list[int]) -> Iterator[str]:
    names: dict[tuple[tuple[int, ...], int], list[str]] = {}
    for cards in zip(*(getattr(model, "cards", ()) for model in models.values()), strict=True):
        copies = {size: card.copies for size, card in zip(models, cards, strict=True)}
        counts = set(copies.values())
        for count, group in _sizes_by_value(copies, sizes).items() if len(counts) > 1 else ():
            # A single card that is sometimes left out needs no sentence for the times when it is in.
            if count == 0 or counts != {0, 1}:
                names.setdefault((tuple(group), count), []).append(cards[0].name)
    for (those, count), cards_named in sorted(names.items()):
        amount = "1 copy" if count == 1 else f"{count} copies"
        if count == 0:
            action = "leave out"
        elif cards_named[1:]:
            action = f"use {amount} each of"
        else:
            action = f"use {amount} of"
        yield f"With {players_in_words(those)}, {action} {joined(cards_named)}."


def _sizes_by_value(values: Mapping[int, Any], sizes: list[int]) -> dict[Any, list[int]]:
    groups: dict[Any, list[int]] = {}
    for size in sizes:
        groups.setdefault(values[size], []).append(size)
    return groups
