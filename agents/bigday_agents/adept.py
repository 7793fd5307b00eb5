"""`adept`, for each game that it can learn."""

from bigday_agents.big_day.adept.bot import adept

__all__ = ["adept"]
