"""Invented classes, and ways to drive the pages. The benchmarks use these too."""
