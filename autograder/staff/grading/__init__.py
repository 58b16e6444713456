"""Grades as staff: hidden cases, follow-through, and a whole class at once."""
