"""The shuffle experiment: what shuffling does to a deck, and so to the game."""
