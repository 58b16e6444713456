"""Grades as staff: hidden cases, follow-through, resubmissions and a whole class at once."""
