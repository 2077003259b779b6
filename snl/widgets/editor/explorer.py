"""`explore`: the editor as a cell sees it."""

import warnings
from dataclasses import replace
from os import PathLike
from typing import Any

from snl.engine.board import Board, headline
from snl.engine.layouts import as_board
from snl.engine.rules import Rules, changed, rules_for
from snl.files.board_file import Autosave
from snl.pictures.drawing import card, thumbnail
from snl.widgets.base import Panel
from snl.widgets.editor.editor import Draft, Editor
from snl.widgets.game.playable import Playable, play


def explore(
    board: Board | str = "hillside",
    rules: Rules | None = None,
    *,
    file: str | PathLike[str] | None = None,
) -> "Explorer":
    """An editor for a board and its rules, in which the exact answers follow every change.

    Its `.board` is the one on show, with its rules. With `file`, every edit is saved there, and
    if the file exists, it is opened in place of `board`. Its rules give way to `rules` unless it
    was last edited under that same argument, so running a cell again loses nothing.

    >>> editor = explore("classic", Rules(finish="exact"))
    >>> editor.board.jumps[80], editor.rules
    (100, Rules(finish='exact'))
    """
    board, autosave = as_board(board), None if file is None else Autosave(file, rules)
    if autosave and autosave.path.exists():
        return Explorer(Draft(*autosave.read()), autosave)
    return Explorer(Draft(replace(board, rules=rules_for(board, rules)), ""), autosave)


class Explorer(Panel):
    """What `explore` returns: the editor and, after a click on Play, a game of its board."""

    def __init__(self, draft: Draft, autosave: Autosave | None) -> None:
        self._editor = Editor(draft, autosave)
        self._editor.observe(self._show_game, "playing")
        self._game: Playable | None = None
        super().__init__([self._editor])

    @property
    def board(self) -> Board:
        """The board as edited. Setting it is an edit, in which a plain board takes these rules."""
        return self._editor.now.board

    @board.setter
    def board(self, board: Board | str) -> None:
        board = as_board(board)
        rules = board.rules if changed(board.rules) else self.rules
        self._change(replace(board, rules=rules), "Opened a board from a cell.")

    @property
    def rules(self) -> Rules:
        """The rules as edited. Setting them is an edit, which can be undone."""
        return self.board.rules

    @rules.setter
    def rules(self, rules: Rules) -> None:
        self._change(replace(self.board, rules=rules), "Changed the rules.")

    def _change(self, board: Board, edit: str) -> None:
        self._editor.change(board, edit)
        if self._editor.unsaved:  # The view that says so may be far up the page.
            warnings.warn(self._editor.unsaved, stacklevel=3)
        if self._game and self._editor.playing:
            self._game.move_to(self.board)

    def _show_game(self, playing: dict[str, Any]) -> None:
        """A game is put aside during a look at the editor, and goes on if it is on this board."""
        if playing["new"]:
            self._game = self._game or play(self.board)
            self._game.move_to(self.board)
        self.children = (self._editor, self._game) if playing["new"] else (self._editor,)

    def _thumbnail(self) -> str:
        if not self._editor.file:
            return thumbnail(self._editor.picture())
        # A notebook keeps the picture from when the cell ran, but the file goes on changing.
        return thumbnail(card(self._editor.file, "Your edits are kept in this file. Run the cell."))

    def __repr__(self) -> str:
        return f"<An editor for {headline(self.board)}. Run this cell in Jupyter to edit.>"
