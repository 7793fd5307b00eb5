"""What a publisher asks about a game. Each question has a module, with its games and its answer."""
