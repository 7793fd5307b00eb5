"""The view, the notation and the arrays that such a game gets unless it has its own."""

from collections.abc import Sequence
from typing import Any

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Memory, layout_of
from bigday_sim.core.notation import Notation
from bigday_sim.core.positions import Positions
from bigday_sim.core.scalar.state import State
from bigday_sim.core.view import View

COMMON_FIELDS = layout_of(State).dtype.names or ()


def own_fields(games: Any) -> list[str]:
    return [name for name in games.dtype.names if name not in COMMON_FIELDS]


class ScalarView(View):
    """Each field of the game's state is an attribute."""

    @property
    def game_fields(self) -> Any:
        return self.block_state["games"][0, self.block_lane]

    @property
    def sides_to_roll(self) -> list[int]:
        """Of the dice that are about to be rolled."""
        return self.game_fields["sides_due"][: self.game_fields["dice_due"]].tolist()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self.game_fields.dtype.names:
            raise AttributeError(f"this game's view has no {name!r}")
        return self.field_value(name)

    def field_value(self, name: str) -> Any:
        return self.game_fields[name].tolist()


class ScalarNotation(Notation):
    """A roll is `dice` and the faces."""

    def chance_text(self, view: Any, values: Sequence[int]) -> str:
        return " ".join(["dice", *map(str, values[: len(view.sides_to_roll)])])

    def read_chance(self, view: Any, words: list[str]) -> list[int]:
        sides, faces = (
            view.sides_to_roll,
            [int(word) if word.isdecimal() and len(word) < 6 else 0 for word in words[1:]],
        )
        fits = len(faces) == len(sides) and all(1 <= face <= most for face, most in zip(faces, sides, strict=True))
        if words[0] not in ("dice", "roll") or not fits:
            count = "a die is" if len(sides) == 1 else f"{len(sides)} dice are"
            raise InputError(f"{count} rolled next; at the highest, that is `{self.chance_text(view, sides)}`.")
        return faces


def observe_fields(positions: Positions) -> dict[str, Memory]:
    """The game's own fields, as they are, and the seat to move."""
    names = ["seat", *own_fields(positions.block_states["games"])]
    fields = {name: positions.read_field("games", name) for name in names}
    return {name: values for name, values in fields.items() if not values.dtype.names}
