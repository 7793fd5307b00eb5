"""What copies and pickles of games in play have in common."""

from copy import deepcopy
from typing import Self

from bigday_sim.base.errors import InputError
from bigday_sim.compiler.layout import Memory, layout_of


class CopiedWhole:
    """A shallow copy would share its games with the original, so `copy.copy` makes a deep one."""

    def __copy__(self) -> Self:
        return deepcopy(self)


def require_layout(memory: Memory, struct: type) -> None:
    """Compiled code would misread the blocks of another processor or release."""
    if memory.dtype != layout_of(struct).dtype:
        raise InputError(
            "This game was pickled on a processor with another vector width, or by another version of bigday-sim; "
            "unpickle it there, or start it here from its seed or its record."
        )
