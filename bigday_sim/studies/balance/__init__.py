"""Which card is broken, why, and whether the game as a whole is fair."""
