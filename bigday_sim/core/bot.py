"""The three ways to write a bot: plain Python, NumPy and compiled."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache, cached_property
from types import FunctionType
from typing import Any

from bigday_sim.base.errors import InputError, plain, suggest
from bigday_sim.compiler.layout import Struct, struct_named
from bigday_sim.compiler.pointers import at, fields_of, read_only
from bigday_sim.core.bot_context import BotContext
from bigday_sim.core.game import Kernel, Mechanics, Setup
from bigday_sim.core.learning import Learner, Trainer
from bigday_sim.core.parameters import Parameter, Value, parameters_of
from bigday_sim.core.turn import Event, Turn


class Style(Enum):
    PYTHON = "plain Python"
    NUMPY = "NumPy"
    COMPILED = "compiled"


@dataclass(frozen=True)
class Restriction:
    """A handicap that a study gives a bot, to measure what something is worth."""

    name: str
    forbidden: frozenset[int] = frozenset()
    """The bot avoids these moves whenever it has another."""
    as_if: Any = None
    """The model of other rules. A compiled bot prepares for those, and so plays as if they held."""


@dataclass(frozen=True, eq=False)
class Bot:
    """A function that chooses moves, with values for its parameters."""

    function: Callable[..., Any]
    style: Style
    name: str
    game: str | None = None
    """None for a bot that plays any game."""
    prepare: Callable[..., Any] | None = None
    settings: Mapping[str, Value] = field(default_factory=dict)
    caveat: Callable[[Setup, Mapping[str, Value]], str | None] | None = None
    """It gives a warning to show with results, if the bot is not at its best in a setup."""
    area: str = ""
    """The area of the game that the bot is committed to, if it stands for a strategy."""
    learner: Learner | None = None
    trainer: Trainer | None = None
    learned: bytes = b""
    """What its learner gave. It travels with the bot, so that no worker learns again."""
    consults: str = ""
    """A parameter that names another bot."""
    helper: "Bot | None" = None
    """That bot, once it has been found."""
    restriction: Restriction | None = None
    imports: Callable[[], AbstractContextManager[None]] = nullcontext
    """The bot is called inside this, so that it finds the modules beside its file."""
    for_scalar_games: "Bot | None" = None
    """The bot that takes this one's place in a game that is written one game at a time."""

    @property
    def learns(self) -> bool:
        return bool(self.learner or (self.helper and self.helper.learns))

    @property
    def is_fast(self) -> bool:
        """Whether it can finish each of thousands of positions a hundred times."""
        return self.style is Style.COMPILED and (not self.consults or bool(self.learner))

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.function, after=self.fixed_arguments)

    @property
    def fixed_arguments(self) -> int:
        return 3 if self.style is Style.COMPILED else 2

    @property
    def values(self) -> dict[str, Value]:
        advice = self.helper.learner.advice if self.helper and self.helper.learner else {}
        given = {**advice, **self.settings}
        return {name: given.get(name, each.default) for name, each in self.parameters.items()}

    @property
    def label(self) -> str:
        """The name that gives this bot again, with its settings."""
        settings = ",".join(f"{name}={value}" for name, value in self.settings.items())
        label = f"{self.name}:{settings}" if settings else self.name
        return f"{label} without {self.restriction.name}" if self.restriction else label

    @property
    def help(self) -> str:
        return inspect.getdoc(self.function) or ""

    def using(self, **settings: Value) -> "Bot":
        """The same bot with other values for its parameters."""
        given = ((self.parameter(written), value) for written, value in settings.items())
        checked = {parameter.name: parameter.read(str(value), self.name) for parameter, value in given}
        helper = None if self.consults in checked else self.helper
        return replace(
            self, settings={**self.settings, **checked}, learned=b"" if checked else self.learned, helper=helper
        )

    def parameter(self, written: str) -> Parameter:
        for name, parameter in self.parameters.items():
            if plain(name) == plain(written):
                return parameter
        raise InputError(f"{self.name} has no parameter {written!r}; {suggest(written, self.parameters)}")

    def __repr__(self) -> str:
        return f"<{self.style.value} bot {self.label}>"


def name_of(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", type(function).__name__).strip("<>")


def numpy_bot(function: Callable[..., Any]) -> Bot:
    """Mark `(positions, rng)` as a bot that returns an array with a move's id for each position."""
    return Bot(function, Style.NUMPY, name_of(function))


def compiled_bot(game: str | None) -> Callable[[Kernel], Bot]:
    """Mark `(game, rules, mind)` as a bot to be compiled for the game of this name, or with None for any."""
    if callable(game):
        raise InputError('compiled_bot needs the name of its game, as in @compiled_bot("big-day").')
    return prepared_bot(game, None)


def prepared_bot(game: str | None, prepare: Callable[..., Any] | None) -> Callable[[Kernel], Bot]:
    """A compiled bot whose `prepare(instance)` runs in Python before play and returns its `mind.memory`."""
    return lambda function: Bot(function, Style.COMPILED, name_of(function), game, prepare)


@cache
def parameter_struct(function: Kernel) -> type:
    """Text is for `prepare` to read: compiled code gets 0 in its place."""
    parameters = parameters_of(function, after=3).values()
    return struct_named("Parameters", {p.name: float if type(p.default) is float else int for p in parameters})


@cache
def entry_point(function: Kernel, mechanics: Mechanics | None) -> Kernel:
    """A compiled bot behind the one signature that the play loop calls."""
    positional, parameters = _all_positional(function), parameter_struct(function)

    def with_parameters(state: Any, rules: Any, mind: Any) -> Any:
        return positional(read_only(state), read_only(rules), mind, *fields_of(at(parameters, mind.parameters)))

    choose = mechanics.bot_on_lanes(with_parameters) if mechanics else with_parameters

    def entry(state: Turn, rules: Struct, mind: BotContext, event: Event) -> None:
        mind.choosing = state.moving
        event.values[0] = choose(state, rules, mind)

    entry.__module__ = function.__module__  # so that the bot's own package is compiled with it
    if mechanics:
        entry.__annotations__.update(state=mechanics.state, rules=mechanics.rules)
    return entry


def _all_positional(function: Kernel) -> Kernel:
    """Numba cannot pass keyword-only arguments from a tuple."""
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    copy = FunctionType(code, function.__globals__, function.__name__, None, function.__closure__)
    copy.__doc__ = function.__doc__
    return copy
