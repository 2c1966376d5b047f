"""The closed loop, and what plants are built from. It knows no plant by name."""
