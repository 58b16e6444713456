"""What an assignment's activities are made of. One definition serves all three editions."""
