"""`adept`, for each game that it can learn."""

from dataclasses import replace

from bigday_agents.any_game import bot as any_game
from bigday_agents.big_day.adept import bot as big_day

adept = replace(big_day.adept, for_scalar_games=any_game.adept)
