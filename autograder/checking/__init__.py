"""Collects the checks with pytest, runs them, and turns their verdicts into scores."""
