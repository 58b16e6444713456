"""Getting marks back to where the course keeps them."""
