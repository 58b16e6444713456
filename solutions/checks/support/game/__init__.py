"""Helpers for the game's checks."""
