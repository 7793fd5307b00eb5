"""Changing the rules until they are sound, or until they meet a designer's own aims.

`run` chooses between the two. `deck` and `deck_result` are the first, and `to_aims` and `aims_result` the second.
"""
