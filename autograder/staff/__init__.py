"""Everything that holds or reveals an answer. None of it goes into a student kit."""
