"""The board renderer, for screens and for paper."""
