"""Monte Carlo tree search for any game, with any number of players and with chance."""
