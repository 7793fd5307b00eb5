"""Records and arrays for a kernel that is run as plain Python, which can say where it fails and why."""

from typing import Any, NamedTuple

from numpy.ctypeslib import as_ctypes_type

from bigday_sim.compiler.layout import Address, Array, Layout, Number, Record


class Place(NamedTuple):
    layout: Layout
    address: Address
    name: str

    def field(self, name: str) -> "Place":
        if not isinstance(self.layout, Record) or name not in dict(self.layout.fields):
            raise AttributeError(f"{self.name} has no field {name!r}")
        offset = self.layout.dtype.fields[name][1]  # type: ignore[index]
        return Place(dict(self.layout.fields)[name], self.address + offset, f"{self.name}.{name}")

    def item(self, index: int) -> "Place":
        assert isinstance(self.layout, Array)
        if not 0 <= index < self.layout.length:
            raise IndexError(f"{self.name} has places 0 to {self.layout.length - 1}, so there is no [{index}]")
        item = self.layout.item
        return Place(item, self.address + int(index) * item.dtype.itemsize, f"{self.name}[{index}]")

    def read(self) -> Any:
        return self._cell().value if isinstance(self.layout, Number) else Interpreted(*self)

    def write(self, value: Any) -> None:
        self._cell().value = float(value) if self.layout.dtype.kind == "f" else int(value)

    def _cell(self) -> Any:
        return as_ctypes_type(self.layout.dtype).from_address(self.address)


class Interpreted:
    _place: Place

    def __init__(self, layout: Layout, address: Address, name: str) -> None:
        vars(self)["_place"] = Place(layout, address, name)

    def __getattr__(self, name: str) -> Any:
        return self._place.field(name).read()

    def __setattr__(self, name: str, value: Any) -> None:
        self._place.field(name).write(value)

    def __getitem__(self, index: int) -> Any:
        return self._place.item(index).read()

    def __setitem__(self, index: int, value: Any) -> None:
        self._place.item(index).write(value)

    def __len__(self) -> int:
        return self._place.layout.dtype.shape[0]
