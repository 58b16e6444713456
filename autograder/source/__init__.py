"""A submission's source as a program: parsed and compiled, but never run."""
