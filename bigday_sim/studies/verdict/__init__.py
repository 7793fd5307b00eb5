"""Judging a deck. `balance`, `rebalance` and the workbench all use it.

A card goes through these modules once, in this order. Those with a folder in their names are shared with other studies.

    arguments         reads and checks what the user gave. `rules/card_files` turns the card's row into a card.
    request           is what is asked: the rules, the new cards, the bots and the limits.
    panel             seats the bots, after they have learned the rules.
    sampling/samples  has the words for what follows: a sample of games, a figure from it, and an answer of yes or no.
    evidence          names the experiments on the card, and their figures.
    sampling/forks    is the experiment behind a swing, whose sums `stats/swings` reads.
    findings          has the flags, and the plain records that the answers go into.
    flags             asks its questions of the figures.
    judge             plays until each question is settled, and fills in those records.
    words             gives a sentence for each, and `grid` a table. `balance/report` puts them on the screen.
"""
