"""The contract between games, bots and the harness."""
