"""Raw memory in compiled code: what lets one play loop and one search serve every game."""

from typing import Any, NoReturn, TypeVar, cast

from bigday_sim.compiler.interpreted import Interpreted
from bigday_sim.compiler.layout import Address, layout_of

Shape = TypeVar("Shape")


def _compiled_only() -> NoReturn:
    raise TypeError("Pointers work only inside compiled code.")


def at(struct: type[Shape], address: Address, index: int = 0) -> Shape:
    """Record `index` of those that start at `address`."""
    layout = layout_of(cast(type, struct))
    return cast(Shape, Interpreted(layout, address + index * layout.dtype.itemsize, layout.name))


def local(struct: type[Shape]) -> Shape:
    """A record that lasts until the function returns. Its fields start with any values."""
    _compiled_only()


def out_of_line(function: Shape) -> Shape:
    """For a large function with several callers: compile it once, and not into each of them."""
    function.out_of_line = True  # type: ignore[attr-defined]
    return function


def address_of(record: Any) -> Address:
    return vars(record)["_place"].address


def size_of(struct: type) -> int:
    return layout_of(struct).dtype.itemsize


def by_lane(lanes: list[Any]) -> list[list[Any]]:
    """An array of lanes as `[item][lane]`, to read or write one game's number in place."""
    _compiled_only()


def read_only(record: Shape) -> Shape:
    _compiled_only()


def fields_of(record: Any) -> tuple[Any, ...]:
    _compiled_only()


def copy_bytes(target: Address, source: Address, size: int) -> None:
    _compiled_only()


def clear(record: Any) -> None:
    """Set a record or an array to zeros."""
    _compiled_only()


def spread_lane(target: Shape, source: Shape, lane: int) -> None:
    """Fill every lane of `target` with one game of `source`."""
    _compiled_only()


def is_set(flag: Address) -> bool:
    """Read a byte that another thread may write."""
    _compiled_only()


def call(function: Address, first: Any, second: Any = 0, third: Any = 0, fourth: Any = 0) -> None:
    """Call an entry point with records or integers. If it fails, so does the caller."""
    _compiled_only()
