"""`adept` for any game that is written one game at a time, with inputs that it finds for itself."""
