"""`explore`: the editor as a cell sees it, and the file in which it keeps a board."""

import errno
import re
import warnings
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from snl.engine.board import Board
from snl.engine.layouts import as_board
from snl.engine.rules import Rules, rules_for
from snl.files.board_file import BoardFileError, board_text
from snl.files.writing import back_up, expanded, write_atomically
from snl.importing.boards import parse_game, read_bytes
from snl.pictures.colours import INK, WHITE
from snl.pictures.drawing import Drawing, thumbnail
from snl.pictures.shapes import Outline, Part, Text, box, fitted
from snl.widgets.base import Panel
from snl.widgets.editor.editor import Draft, Editor
from snl.widgets.game.playable import Playable, play

NOTE = "# The editor was started with "

# For each file, the editor that opened or wrote it last.
_KEEPERS: dict[Path, "Explorer"] = {}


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

    def __init__(self, draft: Draft, autosave: "Autosave | None") -> None:
        self._autosave = autosave
        self._editor = Editor(draft, autosave.path.name if autosave else "", self._save)
        self._editor.observe(self._show_game, "playing")
        self._game: Playable | None = None
        super().__init__([self._editor])
        if autosave:
            _KEEPERS[autosave.path] = self
            shell = get_ipython()
            if shell and check_files not in shell.events.callbacks["post_run_cell"]:
                shell.events.register("post_run_cell", check_files)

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
        if self._game and self._editor.playing:
            self._game.move_to(self.board, self.rules)

    def _save(self, before: Draft) -> str:
        """Write the board on show to the file. Return any news of that."""
        if not self._autosave:
            return ""
        _KEEPERS[self._autosave.path], self._editor.unsaved = self, ""
        try:
            copy = self._autosave.write(self._editor.now, before)
        except OSError as error:
            self._editor.unsaved = f"This board is not in {self._editor.file}. {error.strerror}."
            return ""
        return f" The file as it was is kept as {copy.name}." if copy else ""

    def _check_file(self) -> None:
        """Put back what `board.save` left out of the file, or say that it has been lost."""
        if self._autosave and self._autosave.has_changed():
            if self._autosave.path.exists():
                self._save(self._editor.now)
            else:  # Perhaps to start afresh, so it is not written again unasked.
                self._editor.unsaved = f"{self._editor.file} has gone. An edit will save it again."
            self._editor.show("")

    def _show_game(self, playing: dict[str, Any]) -> None:
        """A game is put aside during a look at the editor, and goes on if it is on this board."""
        if playing["new"]:
            self._game = self._game or play(self.board, self.rules)
            self._game.move_to(self.board, self.rules)
        self.children = (self._editor, self._game) if playing["new"] else (self._editor,)

    def _thumbnail(self) -> str:
        picture, file = self._editor.picture(), self._editor.file
        # A notebook keeps the picture from when the cell ran, but the file goes on changing.
        lines = ["Your edits are kept in", file, "Run this cell to see them"]
        return thumbnail(_veiled(picture, lines) if file else picture)

    def __repr__(self) -> str:
        return repr(self._editor)


def check_files(_result: object) -> None:
    """Let each editor see what a cell has done to its file. IPython calls this after each."""
    for explorer in _KEEPERS.values():
        explorer._check_file()


def _veiled(drawing: Drawing, lines: list[str]) -> Drawing:
    """A picture that has all but faded away, under some words."""
    scene, part = drawing.scene, Part("veil")
    extent = complex(scene.width, scene.height)
    veil = Outline(part, box(scene.corner, extent), WHITE, opacity=0.88)
    size, texts = min(scene.width, scene.height) / 17, []
    for row, line in enumerate(lines, -1):
        words, fitting = fitted(line, size, 0.95 * scene.width)
        texts.append(
            Text(part, words, scene.corner + extent / 2 + 1.6j * row * size, fitting, INK, "middle")
        )
    return replace(drawing, scene=scene._replace(shapes=(*scene.shapes, veil, *texts)))


class Autosave:
    """A board's file, and the `rules` that `explore` was given. Nothing in it is ever lost.

    Those rules override the file's once only, or running the cell again would undo every edit of
    them. So the file ends in a comment that says which were given when it was last written.
    """

    def __init__(self, file: str | PathLike[str], rules: Rules | None) -> None:
        if not isinstance(file, str | PathLike):
            raise TypeError(f"file must be a path, such as 'board.toml', not {file!r}.")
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
        self._seen: bytes | None = None  # and when it was last looked at
        self._is_hand_made = False

    def read(self) -> tuple[Board, Rules | None, str] | None:
        """The file's board, the rules to use, and whose they are in words. None with no file."""
        if not self.path.exists():
            return None
        content = read_bytes(self.path)
        try:
            board, rules = parse_game(content)
        except BoardFileError as error:
            mend = "The file is left as it is. Mend it, or give another name."
            raise BoardFileError(f"{self.path.name}: {error.args[0]} {mend}") from None
        self._written = self._seen = content
        bare = re.sub(f"\n{NOTE}.*\n".encode(), b"", content)
        self._is_hand_made = bare != board_text(board, rules).encode()
        opened = f"Opened {self.path.name}"
        if (
            self._given not in (None, rules or Rules())
            and self._note.strip().encode() not in content
        ):
            return board, self._given, f"{opened}, with the rules in this cell in place of its own."
        return board, rules, f"{opened}, with its own rules." if rules else f"{opened}."

    def write(self, now: Draft, before: Draft) -> Path | None:
        """Save, or raise an OSError. Return the copy that was kept of a file made by hand."""
        # A cell may well save the editor's own board to the same file.
        own = {board_text(d.board, r).encode() for d in (now, before) for r in (None, d.rules)}
        found = self._content()
        if found not in (None, self._written, *own):
            cause = "Something else has changed the file. Use Download to keep your edits"
            raise OSError(errno.EEXIST, cause)
        copy = back_up(self.path) if self._is_hand_made and found == self._written else None
        content = (board_text(now.board, now.rules) + self._note).encode()
        write_atomically(self.path, content)
        self._written = self._seen = content
        self._is_hand_made = False
        return copy

    def has_changed(self) -> bool:
        """Whether something else has written or removed the file since the last look."""
        seen = self._seen
        with suppress(OSError):
            self._seen = self._content()
        return self._seen != seen

    def _content(self) -> bytes | None:
        return read_bytes(self.path) if self.path.exists() else None
