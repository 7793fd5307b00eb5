"""The Big Day, a dice-drafting roll-and-write by Gearlock Games."""
