"""The base of every game's rules model: strict about values, lenient about spelling."""

from typing import Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from bigday_sim.core.errors import plain, suggest
from bigday_sim.core.layout import Memory

RULES_FORMAT = 1
OTHER_SPELLINGS = {"color": "colour"}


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


class Section(BaseModel):
    """A table of a rules file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: object) -> object:
        if not isinstance(table, dict):
            return table
        values: dict[str, object] = {}
        for written, value in table.items():
            key = key_name(written)
            if key not in cls.model_fields:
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


class RulesModel(Section):
    """A whole rules file. A section that the file leaves out comes from the game's default file."""

    per_seat: ClassVar[tuple[str, ...]] = ()
    """Dotted keys that hold either one number, or a list with one for each seat."""

    def pack(self, players: int) -> Memory:
        """The rules as the kernels read them. Raises InputError if they cannot seat this many."""
        raise NotImplementedError
