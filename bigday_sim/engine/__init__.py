"""Plays any game: the play loop, the batch API, records, bot adapters and the registry."""
