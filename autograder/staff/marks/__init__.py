"""What a person adds to the automatic marks: written marks, overrides and lateness."""
