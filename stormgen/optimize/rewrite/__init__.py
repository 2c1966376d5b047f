"""What the passes share: ways to build, compare, move and price code."""
