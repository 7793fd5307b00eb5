"""Learning to play by self-play. It knows no game: a game gives it `Features`."""
