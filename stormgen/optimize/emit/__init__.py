"""From the tree to text: names, sizes, and the map back to the source."""
