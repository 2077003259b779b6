"""Finding the slip behind a wrong answer."""
