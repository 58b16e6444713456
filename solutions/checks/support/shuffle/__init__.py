"""Helpers for the checks of the two random shuffles."""
