"""Runs student code. `Runner` is the interface; everything above this folder uses only that."""
