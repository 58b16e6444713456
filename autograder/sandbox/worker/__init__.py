"""Runs student code and reports what it did. Standard library only; it makes no verdicts."""
