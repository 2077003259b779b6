"""Any `Model` as a game to play, against its perfect player."""
