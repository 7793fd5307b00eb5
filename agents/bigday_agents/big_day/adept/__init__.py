"""What `adept` sees of The Big Day, and how it weighs a move."""
