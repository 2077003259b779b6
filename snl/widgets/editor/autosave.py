"""The file behind `explore(file=...)`. Nothing that someone else wrote to it is ever lost."""

import errno
import re
from os import PathLike
from pathlib import Path

from snl.engine.board import Board
from snl.engine.rules import Rules
from snl.files.board_file import BoardFileError, board_text
from snl.files.writing import back_up, expanded, write_atomically
from snl.importing.boards import parse_game, read_bytes

NOTE = "# The editor was started with "


class Autosave:
    """A board's file, and the `rules` that `explore` was given.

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
        self._expected: set[bytes] = set()  # what the file may hold, and be written over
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
        self._expect(content, board, rules)
        bare = re.sub(f"\n{NOTE}.*\n".encode(), b"", content)
        self._is_hand_made = bare != board_text(board, rules).encode()
        opened = f"Opened {self.path.name}"
        if (
            self._given not in (None, rules or Rules())
            and self._note.strip().encode() not in content
        ):
            return board, self._given, f"{opened}, with the rules in this cell in place of its own."
        return board, rules, f"{opened}, with its own rules." if rules else f"{opened}."

    def write(self, board: Board, rules: Rules) -> Path | None:
        """Save, or raise an OSError. Return the copy that was kept of a file made by hand."""
        copy = None
        if self.path.exists():
            if read_bytes(self.path) not in self._expected:
                cause = "Something else has changed the file. Use Download to keep your edits"
                raise OSError(errno.EEXIST, cause)
            copy = back_up(self.path) if self._is_hand_made else None
        content = (board_text(board, rules) + self._note).encode()
        write_atomically(self.path, content)
        self._expect(content, board, rules)
        self._is_hand_made = False
        return copy

    def _expect(self, content: bytes, board: Board, rules: Rules | None) -> None:
        # A cell may well save the editor's own board to the same file.
        self._expected = {content, board_text(board).encode(), board_text(board, rules).encode()}
