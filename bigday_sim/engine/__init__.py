"""Plays any game: the play loop, the batch API, records, Python bots and the registry."""
