"""What games and bots are made of: lanes, layouts, luck, compilation and errors."""
