"""The verbs that only staff have, one module each. `run(options)` returns the exit code."""
