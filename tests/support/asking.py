"""Asking a game's Python side, as a view would."""


def ask(widget, action, **details):
    assert widget._answer(action, **details) == ""


def roll(widget, *faces):
    """Enter these faces of a real die or, with none, roll at random."""
    for face in faces or [None]:
        by = widget._next_roller()
        if face is not None and by == "computer":
            widget.game.postponed.append(face)  # It has no real die, but can be told what to roll.
        if face is None or by == "computer":
            ask(widget, "roll", step=widget._step, by=by)
        else:
            ask(widget, "enter", step=widget._step, face=face)
