"""Helpers for the stack's checks."""
