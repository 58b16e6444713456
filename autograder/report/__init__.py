"""Results as people see them: in the terminal, and as pages."""
