"""Turns Python functions on lanes into machine code, and caches it. It knows no game."""
