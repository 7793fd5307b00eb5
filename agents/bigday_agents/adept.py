"""`adept`, for each game that it can learn."""

from dataclasses import replace

from bigday_agents.big_day.adept import bot as big_day
from bigday_agents.kit import bot as kit

adept = replace(big_day.adept, for_scalar_games=kit.adept)
