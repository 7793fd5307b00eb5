"""Which card is broken, whether the game as a whole is fair, and what fixes it.

`run` asks `studies.verdict` to judge and `studies.mending` to mend, and keeps what they give as `findings`. `facts`,
`tables`, `plots` and `report` show those, and play nothing. A game with a roster gets a tier list from `roster`.
"""
