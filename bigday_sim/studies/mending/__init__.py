"""The one search for a sound deck. `rebalance` is this search, and `balance` offers its result as fixes.

`search` goes round until a verdict on fresh games finds nothing. Each time, `seats` levels the seats, `cards` mends
each card, and `together` mends what is the fault of no one card. `draft` holds the rules so far. `findings` is
what came of it, and `words` says so.
"""
