"""Builds a game from the few functions that a user writes."""
