"""Everything that staff decide, and every fact that a mark depends on, with who and when."""
