"""Asking a game's Python side, as a view would."""


def ask(widget, action, **details):
    assert widget._answer(action, **details) == ""


def roll(widget, *faces):
    """Enter these faces of a real die or, with none, roll at random."""
    for face in faces or [None]:
        game = widget.game
        ask(widget, "roll", step=widget._step, by=game.setup.players[game.player], face=face)
