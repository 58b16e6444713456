"""Measurements: `python -m benchmarks` for speed and memory, and `.mutation` for the checks."""
