"""Judging a deck. `balance`, `rebalance` and the workbench all use it.

A card goes through these modules once, in this order:

    arguments what the user gave, read and checked
    request   what is asked: the rules, the new cards, the bots and the limits
    panel     the bots that play, after they have learned the rules
    evidence  the experiments on the card, and the figures that they give
    flags     the questions that are asked of those figures
    judge     plays until each question is settled, and writes down the answers
    findings  those answers, as plain records
    words     a sentence for each, and `grid` for a table of them all
"""
