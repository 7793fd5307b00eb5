"""The columns of the deck's grid: how wide each is, and what it means."""

from typing import NamedTuple

from pydantic.fields import FieldInfo

from bigday_sim.core.game import Game
from bigday_sim.games.big_day.game import BIG_DAY
from bigday_sim.rules.model import choices_of
from bigday_sim.workbench import deck
from bigday_sim.workbench.draft import Draft

OF_ANY_GAME = {
    "name": "The card's name.",
    "copies": "How many are in the deck. Empty means 1.",
    "text": "What is printed on the card. It changes nothing.",
    "basic": "yes tells the verdict that the card is meant to be needed.",
}
OF_THE_BIG_DAY = {
    "measure": "What is counted, or a condition such as guests >= 10.",
    "points": "Points for its winner. Empty means 0.",
    "cash": "Dollars for its winner. Empty means 0.",
    "reward": "Hearts for its winner. Empty means 1.",
    "penalty": "Hearts that its loser crosses out. Empty means 1.",
    "when": "Empty for a card of the deck; first or end for an objective; or rule, power, secret or market.",
    "price": "What a market card costs. Empty means 0.",
    "does": "What it does for whoever holds it, such as `each round: cash 1`. A card with this needs no measure.",
    "wants": "most or least. Empty means most.",
    "goal": "With a goal, everyone who reaches it wins the card.",
    "rerolls": "Rerolls for its winner.",
    "nudges": "How often its winner may change a die by 1.",
    "each_round": "yes repeats its cash, rerolls and nudges every round.",
    "fine": "Dollars that its loser pays.",
    "lose_points": "Points that its loser loses.",
}
OWN = "One of your own columns. It changes nothing in the game."


class Width(NamedTuple):
    usual: int
    least: int
    wraps: bool = False


WIDTHS = {
    "does": Width(220, 130, wraps=True),
    "name": Width(124, 100, wraps=True),
    "measure": Width(160, 110, wraps=True),
    "text": Width(150, 60),
}
OWN_WIDTH, LETTER_WIDTH, PADDING = Width(120, 60), 6, 12


class GridColumn(NamedTuple):
    key: str
    is_own: bool
    meaning: str
    in_use: bool
    width: int
    least_width: int
    wraps: bool


def grid_columns(draft: Draft) -> list[GridColumn]:
    columns, needed = [], draft.game.model.card_columns.needed
    for key in deck.keys_of(draft.game):
        cells = [row.cells[key] for row in draft.rows if key in row.cells]
        least = PADDING + LETTER_WIDTH * max(map(len, key.split("_")))
        longest = PADDING + (LETTER_WIDTH + 1) * max(map(len, cells), default=0)
        width = WIDTHS.get(key, Width(max(least + 8, min(longest, 110), 56), max(least, 44)))
        columns.append(GridColumn(key, False, meaning_of(draft.game, key), bool(cells) or key in needed, *width))
    return columns + [GridColumn(heading, True, OWN, True, *OWN_WIDTH) for heading in deck.own_headings(draft.rows)]


def meaning_of(game: Game, key: str) -> str:
    known = OF_ANY_GAME | OF_THE_BIG_DAY if game is BIG_DAY else OF_ANY_GAME
    return known.get(key) or _from_its_limits(game.model.card_columns.card.model_fields[key])


def _from_its_limits(field: FieldInfo) -> str:
    if field.annotation is bool:
        return f"yes or no. Empty means {'yes' if field.default else 'no'}."
    return f"{', '.join(choices_of(field)) or 'A whole number'}. Empty means {field.default}."
