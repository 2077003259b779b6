"""Reading boards and games, our own formats, and writing them safely."""
