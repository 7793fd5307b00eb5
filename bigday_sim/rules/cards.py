"""What the cards of every game have in common."""

from typing import Annotated, Any

from pydantic import AfterValidator, StrictStr

MAX_NAME = 100
YES_OR_NO = dict.fromkeys(("yes", "y", "true", "x", "1", "✓"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
OTHER_HEADINGS = {
    **dict.fromkeys(("card", "card_name", "title", "card_title"), "name"),
    **dict.fromkeys(("qty", "qty.", "quantity", "count", "card_count", "number_of_copies", "amount"), "copies"),
    **dict.fromkeys(("card_text", "rules_text", "rule_text"), "text"),
    **dict.fromkeys(("pts", "vp", "vps", "victory_points"), "points"),
}


def same_name(name: str) -> str:
    """A card's name without its case and spacing."""
    return "".join(name.casefold().split())


def refuse_namesakes(cards: tuple[Any, ...]) -> tuple[Any, ...]:
    first_named: dict[str, Any] = {}
    for card in cards:
        if first_named.setdefault(same_name(card.name), card) is not card:
            raise ValueError(f"has two cards named {card.name!r}; rename one, or use `copies`.")
    return cards


def with_text(meaning: str, text: str) -> str:
    return f"{meaning} Its text: “{text}”" if text else meaning


def _name(name: str) -> str:
    if not name.strip() or "#" in name or len(name.splitlines()) > 1 or name != name.rstrip("\r\n"):
        raise ValueError("must not be empty, or hold a # or a line break.")
    if len(name) > MAX_NAME or any(letter < " " and letter != "\t" for letter in name):
        raise ValueError(f"must be at most {MAX_NAME} letters, with no control characters.")
    return name


CardName = Annotated[StrictStr, AfterValidator(_name)]
