"""The game itself, with no display attached. Start reading at `step.py`."""
