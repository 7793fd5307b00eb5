"""What it takes to add a game of your own."""

from bigday_sim.compiler.layout import array
from bigday_sim.core.scalar.state import State, pick, roll
from bigday_sim.kit.simple import simple_game

__all__ = ["State", "array", "pick", "roll", "simple_game"]
