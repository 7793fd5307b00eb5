"""How the measures of balance move as a value of the rules does."""
