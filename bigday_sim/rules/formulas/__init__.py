"""Formulas, written as in a spreadsheet. They are parsed into a tree, and never run as code."""
