"""The Big Day's rules file. Its limits keep every number in the engine within 16 bits."""

import re
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictStr, model_validator

from bigday_sim.games.big_day import state
from bigday_sim.games.big_day.measures import MEASURES
from bigday_sim.rules.model import Columns, RulesModel, Section, one_of, whole

MAX_CIRCLES = 100
MAX_CASH = 100
MAX_POINTS = 1000
MAX_ROUNDS = 1000
MAX_SCORE_RANGE = 16_000
MAX_NAME = 100
MAX_MONEY = state.MAX_ROWS * MAX_CIRCLES

Circles = Annotated[int, whole(1, MAX_CIRCLES)]
Cash = Annotated[int, whole(0, MAX_CASH)]
Points = Annotated[int, whole(-MAX_POINTS, MAX_POINTS)]
Hearts = Annotated[int, whole(0, state.MAX_HEARTS)]
Measure = Annotated[str, one_of(*MEASURES)]


def _start_money(value: Any) -> Any:
    amounts = value if isinstance(value, list | tuple) else [value]
    if not all(type(amount) is int and 0 <= amount <= MAX_MONEY for amount in amounts):
        raise ValueError(f"must be a whole number from 0 to {MAX_MONEY:,}, or a list of them, one for each seat.")
    if len(amounts) < 2 and amounts is value:
        raise ValueError("must list an amount for each seat, so at least two, or be one number with no brackets.")
    return value


def _card_name(name: str) -> str:
    if not name.strip() or "#" in name or len(name.splitlines()) > 1 or name != name.rstrip("\r\n"):
        raise ValueError("must not be empty, or hold a # or a line break.")
    if len(name) > MAX_NAME or any(letter < " " and letter != "\t" for letter in name):
        raise ValueError(f"must be at most {MAX_NAME} letters, with no control characters.")
    return name


def _different(measures: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(measures)) < len(measures):
        raise ValueError("names a measure twice; list each once.")
    return measures


def same_name(name: str) -> str:
    """A card's name without its case and spacing."""
    return "".join(name.casefold().split())


class Options(Section):
    start_money: Annotated[int | tuple[int, ...], BeforeValidator(_start_money)] = 0
    reroll_every: Annotated[int, whole(1, 10_000)] = 5
    in_law_pays: StrictBool = True
    all_tied: Annotated[str, one_of(*state.ALL_TIED)] = "both"
    money_rounding: Annotated[str, one_of(*state.ROUNDINGS)] = "down"
    max_rounds: Annotated[int, whole(1, MAX_ROUNDS)] = 100


class Happiness(Section):
    cash: Annotated[tuple[Cash, ...], Field(min_length=1, max_length=state.MAX_HEARTS)]


class Service(Section):
    colour: Annotated[str, one_of("pink", "blue")]
    cash: Cash = 0


class Services(Section):
    cake: Service
    dress: Service
    photo: Service
    food: Service
    dj: Service
    invite: Service


class ChapelRow(Section):
    pink: Circles
    blue: Circles
    points: Points
    cash: Cash = 0


class Chapel(Section):
    rows: Annotated[tuple[ChapelRow, ...], Field(min_length=1, max_length=state.MAX_ROWS)]


class Row(Section):
    circles: Circles
    points: Points
    cash: Cash = 0


class Party(Section):
    bridesmaids: Row
    best_men: Row


class Money(Section):
    rows: Annotated[tuple[Row, ...], Field(min_length=1, max_length=state.MAX_ROWS)]


class InLawCard(Section):
    name: Annotated[StrictStr, AfterValidator(_card_name)]
    measure: Annotated[
        tuple[Measure, ...],
        Field(min_length=1),
        BeforeValidator(lambda value: value.split("+") if isinstance(value, str) else value),
        AfterValidator(_different),
    ]
    wants: Annotated[str, one_of("most", "least")] = "most"
    goal: Annotated[int, whole(0, 30_000)] | None = None
    reward: Hearts = 1
    cash: Cash = 0
    points: Points = 0
    penalty: Hearts = 1
    copies: Annotated[int, whole(1, state.MAX_CARDS)] = 1


def _valid_deck(cards: tuple[InLawCard, ...]) -> tuple[InLawCard, ...]:
    if (size := sum(card.copies for card in cards)) > state.MAX_CARDS:
        raise ValueError(f"has {size} cards, counting copies; the limit is {state.MAX_CARDS}.")
    names = [same_name(card.name) for card in cards]
    for index, card in enumerate(cards):
        if names[index] in names[:index]:
            raise ValueError(f"has two cards named {card.name!r}; rename one, or use `copies`.")
    return cards


def _read_cell(key: str, text: str) -> Any:
    if key != "measure":
        return text if key == "name" else None
    measures = [part.strip(" \"'“”") for part in re.split(r"[,;+&/|\n]| and ", text.strip("[]"))]
    return measures if len(measures) > 1 else measures[0]


class BigDayModel(RulesModel):
    card_columns = Columns(
        ("name", "measure"), {"card": "name", "card_name": "name", "measures": "measure"}, _read_cell
    )
    per_seat: ClassVar[tuple[str, ...]] = ("options.start_money",)

    options: Options = Options()
    happiness: Happiness
    services: Services
    chapel: Chapel
    party: Party
    money: Money
    cards: Annotated[tuple[InLawCard, ...], AfterValidator(_valid_deck)]

    @property
    def deck(self) -> list[InLawCard]:
        """The cards, with each copy on its own."""
        return [card for card in self.cards for _ in range(card.copies)]

    @model_validator(mode="after")
    def _scores_fit(self) -> Self:
        rows: tuple[Row | ChapelRow, ...] = (
            *self.chapel.rows,
            *self.money.rows,
            self.party.bridesmaids,
            self.party.best_men,
        )
        passes = -(-self.options.max_rounds // max(len(self.deck), 1))
        spread = sum(abs(row.points) for row in rows) + passes * sum(abs(card.points) for card in self.deck)
        spread += state.SERVICES * state.BOXES * 6 + sum(row.circles for row in self.money.rows) // 2 + 1
        if spread > MAX_SCORE_RANGE:
            raise ValueError(
                f"lets scores differ by {spread:,}, and the limit is {MAX_SCORE_RANGE:,}; "
                "lower the `points` of its rows or cards, or options.max_rounds."
            )
        return self

    @model_validator(mode="after")
    def _a_heart_is_left_at_the_start(self) -> Self:
        start = self.options.start_money
        amount = max(start[: state.MAX_PLAYERS]) if isinstance(start, tuple) else start
        money, end = amount, 0
        for hearts, (row, heart_cash) in enumerate(zip(self.money.rows, self.happiness.cash, strict=False), 1):
            end += row.circles
            if money < end:
                break
            money += row.cash + heart_cash
            if hearts == len(self.happiness.cash):
                raise ValueError(f"has options.start_money = {amount}, which leaves no empty heart; lower it.")
        return self
