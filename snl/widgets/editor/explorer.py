"""`explore`: the editor as a cell sees it, and the file in which it keeps a board."""

import errno
import re
import warnings
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from snl.engine.arguments import expect
from snl.engine.board import Board, headline
from snl.engine.layouts import as_board
from snl.engine.rules import Rules, changed, rules_for
from snl.files.board_file import board_bytes, board_in, board_text
from snl.files.writing import expanded, write_atomically, write_keeping
from snl.pictures.drawing import card, thumbnail
from snl.widgets.base import Panel
from snl.widgets.editor.editor import Draft, Editor
from snl.widgets.game.playable import Playable, play

NOTE = "# The editor was started with "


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
        return Explorer(autosave.read(), autosave)
    return Explorer(Draft(replace(board, rules=rules_for(board, rules)), ""), autosave)


class Explorer(Panel):
    """What `explore` returns: the editor and, after a click on Play, a game of its board."""

    def __init__(self, draft: Draft, autosave: "Autosave | None") -> None:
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


class Autosave:
    """A board's file, and the `rules` that `explore` was given. Nothing in it is ever lost.

    Those rules override the file's once only, or running the cell again would undo every edit of
    them. So the file ends in a comment that says which were given when it was last written.
    """

    def __init__(self, file: str | PathLike[str], rules: Rules | None) -> None:
        expect(file, "file", str, PathLike, mend="Give a name, such as 'board.toml'")
        self.path = expanded(file).absolute()  # A later cell may change the folder.
        if self.path.suffix.lower() not in (".toml", ".txt", ""):
            raise ValueError(
                f"The editor saves TOML, so file must end in .toml, unlike {self.path.name!r}. To "
                "start from another kind, use explore(read_board(path), file='board.toml')."
            )
        if not self.path.parent.is_dir():
            raise FileNotFoundError(f"There is no folder {self.path.parent} to save the board in.")
        self._given = rules
        self._note = "" if rules is None else f"\n{NOTE}{rules!r}\n"
        self._written: bytes | None = None  # what the file held when it was last read or written
        self._is_hand_made = False

    def read(self) -> Draft:
        """The file's board, with the rules to use, and whose they are in words."""
        self._written = content = board_bytes(self.path)
        try:
            board = board_in(content)
        except ValueError as error:
            mend = "The file is left as it is. Mend it, or give another name."
            raise ValueError(f"{self.path.name}: {error.args[0]} {mend}") from None
        bare = re.sub(f"\n{NOTE}.*\n".encode(), b"", content)
        self._is_hand_made = bare != board_text(board).encode()
        whose = ", with its own rules" * bool(changed(board.rules))
        if self._given not in (None, board.rules) and self._note.strip().encode() not in content:
            board = replace(board, rules=self._given)
            whose = ", with the rules in this cell in place of its own"
        return Draft(board, f"Opened {self.path.name}{whose}.")

    def write(self, now: Board, before: Board) -> Path | None:
        """Save, or raise an OSError. Return the copy that was kept of a file made by hand."""
        found = board_bytes(self.path) if self.path.exists() else None
        # A cell may well save the editor's own board to the same file.
        if found not in (None, self._written, *(board_text(b).encode() for b in (now, before))):
            cause = "Something else has changed the file. Use Download to keep your edits"
            raise OSError(errno.EEXIST, cause)
        write = write_keeping if self._is_hand_made and found == self._written else write_atomically
        copy = write(self.path, content := (board_text(now) + self._note).encode())
        self._written, self._is_hand_made = content, False
        return copy
