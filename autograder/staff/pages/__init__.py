"""Writes the graded folder: results.json, grades.csv and the pages."""
