"""A value function learned by self-play, and the bot that chooses by it."""
