"""Exact answers about a board: the engine and the Markov core, joined."""
