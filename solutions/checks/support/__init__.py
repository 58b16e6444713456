"""Probes and helpers that the checks share."""
