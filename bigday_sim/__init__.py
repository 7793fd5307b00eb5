"""Play millions of seeded dice games between bots, and learn what is true about the game.

Names are imported when first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bigday_sim._version import __version__

if TYPE_CHECKING:
    from bigday_sim.core.bot import compiled_bot, numpy_bot
    from bigday_sim.core.errors import InputError, PlayError
    from bigday_sim.core.parameters import Range
    from bigday_sim.engine.batch import Batch
    from bigday_sim.engine.rules import load_rules
    from bigday_sim.studies.balance.play import balance
    from bigday_sim.studies.compare import compare
    from bigday_sim.studies.load import load
    from bigday_sim.studies.rebalance import rebalance
    from bigday_sim.studies.replay import replay
    from bigday_sim.studies.review import review
    from bigday_sim.studies.solve import solve
    from bigday_sim.studies.sweep.play import sweep
    from bigday_sim.studies.tournament.play import tournament
    from bigday_sim.studies.train import train
    from bigday_sim.studies.tune import tune

__all__ = [
    "Batch",
    "InputError",
    "PlayError",
    "Range",
    "__version__",
    "balance",
    "compare",
    "compiled_bot",
    "load",
    "load_rules",
    "numpy_bot",
    "rebalance",
    "replay",
    "review",
    "solve",
    "sweep",
    "tournament",
    "train",
    "tune",
]

_HOMES = {
    "Batch": "engine.batch",
    "InputError": "core.errors",
    "PlayError": "core.errors",
    "Range": "core.parameters",
    "balance": "studies.balance.play",
    "compare": "studies.compare",
    "compiled_bot": "core.bot",
    "load": "studies.load",
    "load_rules": "engine.rules",
    "numpy_bot": "core.bot",
    "rebalance": "studies.rebalance",
    "replay": "studies.replay",
    "review": "studies.review",
    "solve": "studies.solve",
    "sweep": "studies.sweep.play",
    "tournament": "studies.tournament.play",
    "train": "studies.train",
    "tune": "studies.tune",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
