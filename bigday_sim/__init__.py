"""Play millions of seeded dice games between bots, and learn what is true about the game.

Names are imported when first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bigday_sim._version import __version__

if TYPE_CHECKING:
    from bigday_sim.base.errors import InputError, PlayError
    from bigday_sim.batch import Batch
    from bigday_sim.core.bot import compiled_bot, numpy_bot
    from bigday_sim.core.parameters import Range
    from bigday_sim.loading.load_rules import load_rules
    from bigday_sim.studies.analyse.run import analyse
    from bigday_sim.studies.balance.run import balance
    from bigday_sim.studies.compare import compare
    from bigday_sim.studies.load import load
    from bigday_sim.studies.rebalance.run import rebalance
    from bigday_sim.studies.replay import replay
    from bigday_sim.studies.review import review
    from bigday_sim.studies.solve import solve
    from bigday_sim.studies.sweep.run import sweep
    from bigday_sim.studies.tournament.run import tournament
    from bigday_sim.studies.train import train
    from bigday_sim.studies.tune import tune

__all__ = [
    "Batch",
    "InputError",
    "PlayError",
    "Range",
    "__version__",
    "analyse",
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
    "base.errors": ("InputError", "PlayError"),
    "core.bot": ("compiled_bot", "numpy_bot"),
    "core.parameters": ("Range",),
    "batch": ("Batch",),
    "loading.load_rules": ("load_rules",),
    **{f"studies.{name}.run": (name,) for name in ("analyse", "balance", "rebalance", "sweep", "tournament")},
    **{f"studies.{name}": (name,) for name in ("compare", "load", "replay", "review", "solve", "train", "tune")},
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
