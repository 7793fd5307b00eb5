"""Games, rules and bots as bytes, with users' code inside, since another process may not have their files."""

import copyreg
import io
import marshal
import pickle
import sys
import threading
from pkgutil import resolve_name
from types import CodeType, ModuleType
from typing import Any, Self

import cloudpickle

from bigday_sim.base.plugins import GAMES, plugins
from bigday_sim.compiler.fingerprint import is_library
from bigday_sim.core.bot import Bot
from bigday_sim.core.game import Game, Setup
from bigday_sim.loading.user_folders import user_module_names
from bigday_sim.rules.document import Rules

UNCHANGING = (Game, Setup, Rules, Bot)
_lock = threading.RLock()


def dumps(value: Any) -> bytes:
    pickler = _Pickler(pickled := io.BytesIO())
    with _lock:  # cloudpickle has one list of these modules for the process
        try:
            for name in user_module_names():
                pickler.send_whole(name)
            pickler.dump(value)
        finally:
            for module in pickler.whole.values():
                cloudpickle.unregister_pickle_by_value(module)
    return pickled.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._users_modules = user_module_names()
        self.whole: dict[str, Any] = {}

    def send_whole(self, name: str) -> None:
        if name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            self.whole[name] = sys.modules[name]

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops the name of its file, which a bot's traceback needs
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, ModuleType) and value.__name__ in self._users_modules:
            # Made first and filled later, since two may import each other.
            return _new_module, (value.__name__,), {k: v for k, v in vars(value).items() if k != "__builtins__"}
        if isinstance(value, Game):
            for entry in plugins():
                if entry.group == GAMES and entry.name == value.name and entry.load() is value:
                    return resolve_name, (f"{entry.module}:{entry.attr}",)
        if isinstance(value, Bot):
            self._send_home_of(value.function)
        if isinstance(value, UNCHANGING):
            return value.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
        return super().reducer_override(value)

    def _send_home_of(self, code: Any) -> None:
        home = getattr(code, "__module__", None) or ""
        if not is_library(home) and not home.startswith(("bigday_", "__main__")):
            self.send_whole(home)


def _new_module(name: str) -> ModuleType:
    return ModuleType(name)


class _Sealed:
    """Holds something that never changes. A copy shares it, and any pickler gets it from `dumps`."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _seal_again, (dumps(self.value),)


def _seal_again(pickled: bytes) -> _Sealed:
    return _Sealed(pickle.loads(pickled))


def _unseal(sealed: _Sealed) -> Any:
    return sealed.value


def teach_pickle() -> None:
    """The standard `pickle` cannot store the closures and the classes that games and bots are made of."""
    for kind in UNCHANGING:
        copyreg.pickle(kind, lambda value: (_unseal, (_Sealed(value),)))
