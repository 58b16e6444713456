"""Reads and checks what an author wrote: solutions, markers and questions."""
