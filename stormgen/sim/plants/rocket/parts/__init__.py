"""Rockets made of the workbench's parts, moved by the game's published force laws."""
