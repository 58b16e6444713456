"""Plumbing that knows nothing of the assignment: errors, text files, escaping and archives."""
