"""Finds games, bots and rules by name, keeps users' folders apart, and sends their code to other processes."""
