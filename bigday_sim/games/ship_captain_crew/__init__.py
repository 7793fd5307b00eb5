"""Ship, Captain and Crew, a traditional game with five dice."""
