"""A player's own plant: a small Python class, of which each shot has an instance."""
