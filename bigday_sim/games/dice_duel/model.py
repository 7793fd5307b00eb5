"""Dice Duel's rules file."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictStr, model_validator

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.compiler.layout import Memory
from bigday_sim.games.dice_duel import state
from bigday_sim.rules.model import RulesModel, Section, one_of, pack_options, whole

MAX_ROUNDS = 1000
Size = Annotated[int, whole(1, state.MAX_SIZE)]


def _size_or_swing(value: Any) -> Any:
    if value not in ("X", "x") and not (type(value) is int and 1 <= value <= state.MAX_SIZE):
        raise ValueError(f'must be a size from 1 to {state.MAX_SIZE}, or "X" for a swing die.')
    return "X" if value == "x" else value


def _fighter_name(name: str) -> str:
    if not plain(name) or not name.isprintable() or len(name) > 100 or set(name) & set("#,"):
        raise ValueError("must be 1 to 100 letters, with no # or comma.")
    return name


class Fighter(Section):
    name: Annotated[StrictStr, AfterValidator(_fighter_name)]
    dice: Annotated[tuple[Annotated[int | str, BeforeValidator(_size_or_swing)], ...], Field(min_length=1)]
    reserve: tuple[Size, ...] = ()
    recruits: tuple[Size, ...] = ()
    swing: Annotated[int, whole(state.SMALLEST_SWING, state.LARGEST_SWING)] | None = None
    ability: Annotated[str, one_of(*state.ABILITIES)] = "none"
    uses: Annotated[int, whole(0, 100)] = 1

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if len(self.dice) + len(self.reserve) + len(self.recruits) > state.MAX_DICE:
            raise ValueError(f"has more than {state.MAX_DICE} dice, counting its reserve and recruits; remove some.")
        if "X" in self.dice and self.swing is None:
            raise ValueError("has an X die, so it needs `swing`, its first size.")
        return self


class Options(Section):
    fighters: tuple[StrictStr, ...] = ()
    rounds_to_win: Annotated[int, whole(1, 100)] = 3
    max_rounds: Annotated[int, whole(1, MAX_ROUNDS)] = 50
    abilities: StrictBool = True


class DuelModel(RulesModel):
    options: Options = Options()
    roster: Annotated[tuple[Fighter, ...], Field(min_length=1, max_length=state.MAX_ROSTER)]

    @property
    def names(self) -> list[str]:
        return [fighter.name for fighter in self.roster]

    def number_of(self, name: str) -> int | None:
        return next((number for number, each in enumerate(self.names) if plain(each) == plain(name)), None)

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        for number, name in enumerate(self.names):
            if self.number_of(name) != number:
                raise ValueError(f"has two fighters named {name!r} in its roster; rename one.")
        for name in self.options.fighters:
            if self.number_of(name) is None:
                raise ValueError(
                    f"has {name!r} in options.fighters, but not in its roster; {suggest(name, self.names)}"
                )
        return self

    def pack(self, players: int) -> Memory:
        chosen = self.options.fighters
        if len(chosen or self.roster) < players:
            short = "options.fighters names" if chosen else "the roster has"
            raise InputError(f"{short} {len(chosen or self.roster)} fighters, but {players} play; add more.")
        memory = pack_options(self.options, state.DuelRules)
        rules = memory[0]
        rules["dealt"], rules["roster_size"] = not chosen, len(self.roster)
        rules["chosen"][: len(chosen[:players])] = [self.number_of(name) for name in chosen[:players]]
        for number, (fighter, packed) in enumerate(zip(self.roster, rules["roster"], strict=False)):
            dice = [(fighter.swing, state.SWING) if size == "X" else (size, state.STARTING) for size in fighter.dice]
            dice += [(size, state.RESERVE) for size in fighter.reserve]
            dice += [(size, state.RECRUIT) for size in fighter.recruits]
            packed["sizes"][: len(dice)], packed["kinds"][: len(dice)] = zip(*dice, strict=True)
            packed["ability"] = state.ABILITIES.index(fighter.ability) * self.options.abilities
            packed["uses"], packed["number"] = fighter.uses * (packed["ability"] == state.EXTRA_TURN), number
        return memory
