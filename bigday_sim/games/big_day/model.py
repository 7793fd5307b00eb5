"""The Big Day's rules file. Its limits keep every number in the engine within 16 bits."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from bigday_sim.games.big_day import limits, state
from bigday_sim.games.big_day.card_model import COLUMNS, InLawCard
from bigday_sim.games.big_day.meaning import meaning_of
from bigday_sim.games.big_day.measures import MEASURES
from bigday_sim.rules.cards import refuse_namesakes, with_text
from bigday_sim.rules.formulas.words import noun
from bigday_sim.rules.model import RulesModel, Section, one_of, optional, whole

MAX_CIRCLES = 100
MAX_ROUNDS = 1000
MAX_MONEY = state.MAX_ROWS * MAX_CIRCLES
USUAL_FACES = (1, 2, 3, 4, 5, 6)
STARTING_AMOUNTS = {"start_money": "${}", "start_points": "{} point(|s)", "start_rerolls": "{} reroll(|s)"}

Circles = Annotated[int, whole(1, MAX_CIRCLES)]
Cash = Annotated[int, whole(*state.STAKES["cash"])]
Points = Annotated[int, whole(*state.STAKES["points"])]
Faces = Annotated[tuple[Annotated[int, whole(1, 6)], ...], Field(min_length=6, max_length=6)]


def _by_seat(low: int, high: int) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        amounts = value if isinstance(value, list | tuple) else [value]
        if not all(type(amount) is int and low <= amount <= high for amount in amounts):
            raise ValueError(f"must be a whole number from {low:,} to {high:,}, or a list of them, one for each seat.")
        if len(amounts) < 2 and amounts is value:
            raise ValueError("must list an amount for each seat, so at least two, or be one number with no brackets.")
        return value

    return check


class Options(Section):
    start_money: Annotated[int | tuple[int, ...], BeforeValidator(_by_seat(0, MAX_MONEY))] = 0
    reroll_every: Annotated[int, whole(1, 10_000)] = 5
    in_law_pays: StrictBool = True
    all_tied: Annotated[str, one_of(*state.ALL_TIED)] = "both"
    money_rounding: Annotated[str, one_of(*state.ROUNDINGS)] = "down"
    max_rounds: Annotated[int, whole(1, MAX_ROUNDS)] = 100
    draft: Annotated[str, one_of(*state.DRAFTS)] = optional("left")
    first_player: Annotated[str, one_of(*state.FIRST_PLAYERS)] = optional("left")
    ending: Annotated[str, one_of(*state.ENDINGS)] = optional("at_once")
    start_points: Annotated[int | tuple[int, ...], BeforeValidator(_by_seat(*state.STAKES["points"]))] = optional(0)
    start_rerolls: Annotated[int | tuple[int, ...], BeforeValidator(_by_seat(*state.STAKES["rerolls"]))] = optional(0)
    objectives: Annotated[int, whole(0, 1000)] | None = optional(None)


class Dice(Section):
    pink: Faces = optional(USUAL_FACES)
    blue: Faces = optional(USUAL_FACES)
    green: Faces = optional(USUAL_FACES)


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


def _valid_deck(cards: tuple[InLawCard, ...]) -> tuple[InLawCard, ...]:
    if (size := sum(card.copies for card in cards if card.when == "round")) > state.MAX_CARDS:
        raise ValueError(f"has {size} cards, counting copies; the limit is {state.MAX_CARDS}.")
    if (count := sum(card.copies for card in cards if card.when != "round")) > state.MAX_OBJECTIVES:
        raise ValueError(f"has {count} objectives; the limit is {state.MAX_OBJECTIVES}.")
    return refuse_namesakes(cards)


class BigDayModel(RulesModel):
    per_seat: ClassVar[tuple[str, ...]] = tuple(f"options.{option}" for option in STARTING_AMOUNTS)
    card_columns = COLUMNS
    measures: ClassVar = {name: each.meaning for name, each in MEASURES.items()}

    options: Options = Options()
    happiness: Happiness
    services: Services
    chapel: Chapel
    party: Party
    money: Money
    cards: Annotated[tuple[InLawCard, ...], AfterValidator(_valid_deck)]
    dice: Dice = optional(Dice())

    @property
    def in_play(self) -> list[InLawCard]:
        return [card for card in self.cards if card.copies]

    @property
    def deck(self) -> list[InLawCard]:
        """The cards that are drawn each round, with each copy on its own."""
        return [card for card in self.cards if card.when == "round" for _ in range(card.copies)]

    @property
    def objectives(self) -> list[InLawCard]:
        return [card for card in self.in_play if card.when != "round"]

    @classmethod
    def amount_in_words(cls, option: str, amount: int) -> str:
        return noun(STARTING_AMOUNTS[option], amount).format(amount)

    def meanings(self) -> dict[str, str]:
        return {card.name: with_text(meaning_of(card), card.text) for card in self.in_play}

    def warnings(self) -> Iterable[str]:
        return limits.goals_out_of_reach(self)

    @model_validator(mode="after")
    def _numbers_fit(self) -> Self:
        limits.check(self)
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
