"""What is assigned: the parts, the course settings, the hints and the named mistakes."""
