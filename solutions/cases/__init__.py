"""Inputs for the checks, with what the solutions give for them. This never goes into a kit."""
