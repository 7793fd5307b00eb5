"""The base of every game's rules model: strict about values, lenient about spelling."""

from collections.abc import Callable, Container, Iterable
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from bigday_sim.base.errors import plain, suggest
from bigday_sim.compiler.layout import Memory, allocate

RULES_FORMAT = 1
OTHER_SPELLINGS = {"color": "colour"}


class Refusal(ValueError):
    """For a validator with more to say than its sentence, which follows the name of what is refused."""

    def __init__(self, complaint: str, key: str | None = None, aside: str = "") -> None:
        """`key` is the one to correct, where a whole card is refused. `aside` is help that a screen may leave out."""
        super().__init__(complaint)
        self.key, self.aside = key, aside


class _Anything:
    def __contains__(self, text: object) -> bool:
        return True


AS_STORED: Container[str] = _Anything()
"""A model is validated with the texts that it must take as they are, even if they would now be refused as slips.
This is for rules that were stored, which must open and play as they did."""


@lru_cache(maxsize=4096)
def key_name(written: str) -> str:
    """A key or a keyword as the model spells it."""
    return OTHER_SPELLINGS.get(plain(written), plain(written))


def whole(low: int, high: int) -> Any:
    """For `Annotated[int, whole(0, 100)]`: an integer within limits, and not `true`, `2.5` or `"2"`."""
    return Field(strict=True, ge=low, le=high)


def one_of(*choices: str) -> BeforeValidator:
    """For `Annotated[str, one_of("up", "down")]`."""

    def check(written: object) -> str:
        if not isinstance(written, str) or key_name(written) not in choices:
            raise ValueError(f"cannot be {written!r}; {suggest(str(written), choices)}")
        return key_name(written)

    return BeforeValidator(check)


def optional(default: Any, **limits: Any) -> Any:
    """A key that is stored only when it is used, so that runs and weights from before it existed still match."""
    return Field(default, exclude_if=lambda value: value == default, **limits)


class Section(BaseModel):
    """A table of a rules file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: object) -> object:
        if not isinstance(table, dict):
            return table
        values: dict[str, object] = {}
        known = cls.model_fields
        for written, value in table.items():
            key = key_name(written)
            if key not in known:
                raise ValueError(f"has an unknown key {written!r}; {cls._advice_on(written)}")
            if key in values:
                raise ValueError(f"has the key {key!r} twice; remove one.")
            values[key] = value
        return values

    @classmethod
    def _advice_on(cls, written: str) -> str:
        for name, field in cls.model_fields.items():
            if key_name(written) in getattr(field.annotation, "model_fields", ()):
                return f"it belongs under [{name}]."
        return suggest(written, cls.model_fields)


class Columns(NamedTuple):
    """What a game says of its spreadsheets."""

    card: type[Section]
    needed: tuple[str, ...]
    other_headings: dict[str, str]
    read_cell: Callable[[str, str], Any]
    """`(key, text)`: the value, or None where the usual reading of a cell will do."""


class RulesModel(Section):
    """A whole rules file. A section that the file leaves out comes from the game's default file."""

    per_seat: ClassVar[tuple[str, ...]] = ()
    """Dotted keys that hold either one number, or a list with one for each seat."""

    card_columns: ClassVar[Columns | None] = None
    """For a game whose `cards` can come from a spreadsheet."""
    measures: ClassVar[dict[str, str]] = {}
    """What its cards can measure, each with its meaning."""

    @classmethod
    def amount_in_words(cls, option: str, amount: int) -> str:
        """What a seat starts with, for one of the `per_seat` options."""
        return f"{amount} {option.removeprefix('start_').replace('_', ' ')}"

    def meanings(self) -> dict[str, str]:
        """Each card in plain English, by name."""
        return {}

    def warnings(self) -> Iterable[str]:
        """What is allowed, but is unlikely to be meant."""
        return ()


def all_values(value: Any) -> Any:
    """A model as dicts and lists, with its optional keys too."""
    if isinstance(value, BaseModel):
        return {key: all_values(each) for key, each in value}
    return list(map(all_values, value)) if isinstance(value, tuple) else value


def pack_options(options: Section, struct: type) -> Memory:
    """Each option into the field of its name, where there is one."""
    memory = allocate(struct)
    for key, value in options:
        if isinstance(value, int):
            memory[key] = value
    return memory
