"""Plays the weights of format 1, whose network gave a price to each part of a move."""
