"""The game's monitors: from draw calls to pixels. Pillow is imported only to make an image."""
