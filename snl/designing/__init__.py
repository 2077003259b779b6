"""Finding a board to a target."""
