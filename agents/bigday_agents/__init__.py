"""The built-in bots. They register through the same entry points as anyone else's."""
