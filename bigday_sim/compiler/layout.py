"""Memory that compiled code and NumPy both read, declared as annotated classes.

    class Sheet(Struct):
        money: Ints                      # one number for each game of a block
        guests: list[Ints] = array(2)
        seat: int                        # one number for the whole block

Compiled code gets a `Sheet` as a pointer with these attributes. `allocate(Sheet)` gives the same
bytes as a NumPy record array, in which a lanes field has a last axis of `WIDTH`.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, TypeAlias, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from bigday_sim.compiler.cpu import WIDTH

ALIGNMENT = 64
Memory: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Number:
    """One number, or one for each lane."""

    element: str
    lanes: bool = False

    @property
    def dtype(self) -> np.dtype[Any]:
        stored = "int16" if self.element == "bool" else self.element
        return np.dtype((stored, WIDTH) if self.lanes else stored)

    @property
    def alignment(self) -> int:
        return min(self.dtype.itemsize, ALIGNMENT)


@dataclass(frozen=True)
class Array:
    item: "Layout"
    length: int
    per_lane: bool = False
    """Item N belongs to lane N."""

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype((self.item.dtype.base, (self.length, *self.item.dtype.shape)))

    @property
    def alignment(self) -> int:
        return self.item.alignment


@dataclass(frozen=True)
class Record:
    name: str
    fields: tuple[tuple[str, "Layout"], ...]

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        offsets, end = [], 0
        for _, field in self.fields:
            offsets.append(round_up(end, field.alignment))
            end = offsets[-1] + field.dtype.itemsize
        return np.dtype(
            {
                "names": [name for name, _ in self.fields],
                "formats": [field.dtype for _, field in self.fields],
                "offsets": offsets,
                "itemsize": round_up(max(end, 1), self.alignment),
            }
        )

    @property
    def alignment(self) -> int:
        return max((field.alignment for _, field in self.fields), default=1)


Layout: TypeAlias = Number | Array | Record

Ints: TypeAlias = Annotated[Any, Number("int16", lanes=True)]
Mask: TypeAlias = Annotated[Any, Number("bool", lanes=True)]
Words: TypeAlias = Annotated[Any, Number("uint32", lanes=True)]
Floats: TypeAlias = Annotated[Any, Number("float32", lanes=True)]
Short: TypeAlias = Annotated[int, Number("int16")]
Int32: TypeAlias = Annotated[int, Number("int32")]
Single: TypeAlias = Annotated[float, Number("float32")]
Address: TypeAlias = int

_PLAIN_NUMBERS = {int: Number("int64"), bool: Number("int64"), float: Number("float64")}


class _StructType(type):
    """Marks Struct classes, so that the compiler can tell them from other classes."""


class Struct(metaclass=_StructType):
    """Fields laid out in order. A subclass adds fields, and one that it names again keeps its place."""


@dataclass(frozen=True)
class _Shape:
    lengths: tuple[int, ...]
    per_lane: bool = False


def array(*lengths: int) -> Any:
    """The size of a `list` field: `dice: list[int] = array(5)`."""
    return _Shape(lengths)


def one_per_lane() -> Any:
    """The size of a `list` field that holds a whole record for each game of the block."""
    return _Shape((WIDTH,), per_lane=True)


@cache
def layout_of(struct: type) -> Record:
    fields = get_type_hints(struct, include_extras=True).items()
    return Record(
        struct.__name__,
        tuple(
            (name, _field_layout(f"{struct.__name__}.{name}", hint, getattr(struct, name, _Shape(()))))
            for name, hint in fields
        ),
    )


def _field_layout(name: str, hint: Any, shape: Any) -> Layout:
    if not isinstance(shape, _Shape):
        raise TypeError(f"{name} cannot have a default: every field starts at 0.")
    if get_origin(hint) is list and shape.lengths:
        item = _field_layout(name, get_args(hint)[0], _Shape(shape.lengths[1:]))
        return Array(item, shape.lengths[0], shape.per_lane)
    if get_origin(hint) is Annotated and isinstance(number := get_args(hint)[1], Number):
        return number
    if hint in _PLAIN_NUMBERS:
        return _PLAIN_NUMBERS[hint]
    if isinstance(hint, type) and issubclass(hint, Struct):
        return layout_of(hint)
    raise TypeError(f"{name} must be an int, a float, lanes, a Struct, or a list of them with `= array(N)`.")


def struct_named(name: str, fields: dict[str, Any], base: type = Struct, **shapes: Any) -> type:
    """A Struct whose fields are known only at run time."""
    return type(name, (base,), {"__annotations__": fields, **shapes})


def allocate(struct: type, count: int = 1, zeroed: bool = True) -> Memory:
    """Records, aligned for vector loads."""
    dtype = layout_of(struct).dtype
    spare = (np.zeros if zeroed else np.empty)(count * dtype.itemsize + ALIGNMENT, np.uint8)
    return np.ndarray(count, dtype, spare.data, offset=-address(spare) % ALIGNMENT)


def duplicate(memory: Memory) -> Memory:
    """An aligned copy of records. Copying bytes is many times quicker than NumPy's copy by fields."""
    spare = np.empty(memory.nbytes + ALIGNMENT, np.uint8)
    start = -address(spare) % ALIGNMENT
    spare[start : start + memory.nbytes] = raw_bytes(memory).ravel()
    return np.ndarray(memory.shape, memory.dtype, spare.data, offset=start)


def raw_bytes(memory: Memory) -> Memory:
    """Records as rows of bytes, in place."""
    return memory[:, np.newaxis].view(np.uint8)


def address(memory: Memory) -> Address:
    return memory.ctypes.data


def round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple
