"""Runs of many games: plans, seating, workers and storage."""
