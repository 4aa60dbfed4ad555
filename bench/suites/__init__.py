"""A module for each operation, with a function `run(options)`."""
