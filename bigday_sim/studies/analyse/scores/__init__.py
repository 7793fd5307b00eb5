"""Reading the scores of real games from a designer's spreadsheet.

What is clear is read, and the reading is then checked against itself. What could mean two things raises `Ambiguity`,
which names both and the hint that settles it. Start from `read.py`.
"""
