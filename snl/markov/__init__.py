"""Absorbing Markov chains in general. Nothing here knows about snakes. Start at `chain.py`."""
