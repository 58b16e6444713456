"""One pytest file of checks for each part, with its hints and mistakes in a .toml beside it."""
