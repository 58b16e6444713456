"""The verbs that students have, one module each. `run(options)` returns the exit code."""
