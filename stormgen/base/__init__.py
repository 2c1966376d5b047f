"""What every layer shares: errors, the game's limits and API, sources, wiring and files."""
