"""The least that a plain-Python and a NumPy bot can do."""

from typing import Any

from bigday_sim import numpy_bot


def first_move(view: Any, rng: Any) -> Any:
    return view.moves[0]


@numpy_bot
def random_in_numpy(positions: Any, rng: Any) -> Any:
    return rng.pick(positions.legal)
