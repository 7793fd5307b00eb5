"""What it takes to add a game of your own."""

from bigday_sim.core.layout import array
from bigday_sim.core.serial.simple import simple_game
from bigday_sim.core.serial.state import State, pick, roll

__all__ = ["State", "array", "pick", "roll", "simple_game"]
