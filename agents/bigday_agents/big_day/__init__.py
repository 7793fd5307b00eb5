"""Bots for The Big Day."""
