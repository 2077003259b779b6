"""`explore`: the editor as a cell sees it."""

import warnings
from os import PathLike
from typing import Any

from snl.engine.board import Board
from snl.engine.layouts import as_board
from snl.engine.rules import Rules, rules_for
from snl.pictures.drawing import thumbnail
from snl.widgets.base import Panel
from snl.widgets.editor.autosave import Autosave
from snl.widgets.editor.editor import Draft, Editor
from snl.widgets.game.playable import Playable, play


def explore(
    board: Board | str = "hillside",
    rules: Rules | None = None,
    *,
    file: str | PathLike[str] | None = None,
) -> "Explorer":
    """An editor for a board and its rules, in which the exact answers follow every change.

    Its `.board` and `.rules` are those on show. With `file`, every edit is saved there, and if the
    file exists, it is opened in place of `board`. Its rules give way to `rules` unless it was last
    edited under that same argument, so running a cell again loses nothing.

    >>> editor = explore("classic", Rules(finish="exact"))
    >>> editor.board.jumps[80], editor.rules
    (100, Rules(finish='exact'))
    """
    board, news = as_board(board), ""
    autosave = None if file is None else Autosave(file, rules)
    if autosave and (saved := autosave.read()):
        board, rules, news = saved
    return Explorer(Draft(board, rules_for(board, rules), news), autosave)


class Explorer(Panel):
    """What `explore` returns: the editor and, after a click on Play, a game of its board."""

    def __init__(self, draft: Draft, autosave: Autosave | None) -> None:
        self._editor = Editor(draft, autosave)
        self._editor.observe(self._show_game, "_playing")
        self._game: Playable | None = None
        self._played = draft
        super().__init__([self._editor])

    @property
    def board(self) -> Board:
        """The board as edited. Setting it is an edit, which can be undone."""
        return self._editor.now.board

    @board.setter
    def board(self, board: Board | str) -> None:
        self._change(Draft(as_board(board), self.rules, "Opened a board from a cell."))

    @property
    def rules(self) -> Rules:
        """The rules as edited. Setting them is an edit, which can be undone."""
        return self._editor.now.rules

    @rules.setter
    def rules(self, rules: Rules) -> None:
        self._change(Draft(self.board, rules_for(self.board, rules), "Changed the rules."))

    def _change(self, draft: Draft) -> None:
        self._editor.change(draft)
        if self._editor.unsaved:  # The view that says so may be far up the page.
            warnings.warn(self._editor.unsaved, stacklevel=3)

    def _show_game(self, playing: dict[str, Any]) -> None:
        """A game is put aside during a look at the editor, and ends only if there was an edit."""
        if playing["new"] and (self._game is None or self._played is not self._editor.now):
            if self._game:
                self._game.close()
            self._game, self._played = play(self.board, self.rules), self._editor.now
        self.children = (self._editor, self._game) if playing["new"] else (self._editor,)

    def _thumbnail(self) -> str:
        return thumbnail(self._editor._still())

    def __repr__(self) -> str:
        return repr(self._editor)
