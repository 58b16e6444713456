"""Turns verdicts and scores into sentences, JSON and terminal output."""
