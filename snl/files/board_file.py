"""Board files: reading one, and keeping our own. docs/board-files.md has the forms.

Every line is understood, or the text is refused with the line, the cause and what to write.
"""

import errno
import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

import tomli_w

from snl.engine.arguments import expect, whole
from snl.engine.board import Board, specials
from snl.engine.die import Die
from snl.engine.rules import PLAIN, Rules, changed, rules_for
from snl.files.board_data import read_data
from snl.files.board_lines import Lines
from snl.files.board_parts import Parts, meaning
from snl.files.notation import written
from snl.files.sheets import contents, opened
from snl.files.writing import expanded, write_atomically, write_keeping
from snl.limits import MAX_SIZE

DEFAULT_SIZE = 100
MEGABYTES = 1
MAX_NUMBERS = 50_000
_NOTE = "# The editor was started with "
_TOO_MANY = re.compile(rf"(?:\D*+\d++){{{MAX_NUMBERS + 1}}}")


class BoardFileError(ValueError):
    """The input is not certainly one board. A form, which can guess, shows `args[0]` alone."""

    def __str__(self) -> str:
        return f"{self.args[0]} snl.guess_boards offers the boards that a text or Path could be."


def parse_board(text: str, *, size: int | None = None) -> Board:
    """The board that `text` describes, with any rules. `size` applies if the text states none.

    >>> parse_board("Ladders: 3 to 22, 17 to 45. Snakes: 27 to 6.")
    Board({3: 22, 17: 45, 27: 6}, size=100)
    """
    expect(text, "text", str, mend="For a file, use read_board")
    return board_in(text, size)


def read_board(path: str | PathLike[str], *, size: int | None = None) -> Board:
    """The board in a file, whatever its name: a workbook, or any text that `parse_board` reads."""
    return board_in(board_bytes(path), size)


def read_rules(path: str | PathLike[str]) -> Rules:
    """The rules of the board in a file."""
    return read_board(path, size=MAX_SIZE).rules


def board_bytes(path: str | PathLike[str]) -> bytes:
    expect(path, "path", str, PathLike, mend="Give a file's name")
    if "\n" in str(path):
        raise ValueError("path holds several lines. To read a board from text, use parse_board.")
    return contents(path, MEGABYTES)


def board_in(source: str | bytes, size: int | None = None, rules: Rules = PLAIN) -> Board:
    """The board in a text or a file's content. `size` and `rules` apply if it states none."""
    size = DEFAULT_SIZE if size is None else whole(size, "size", 1, MAX_SIZE)
    texts, parts = texts_in(source), Parts()
    try:
        if len(texts) > 1 and not all(map(meaning, texts)):
            raise ValueError("this has several sheets. Keep one, or name them Ladders and Snakes.")
        for title, text in texts.items():
            if not read_data(text, parts):
                Lines(parts).read(text, meaning(title))
        return parts.board(size, rules)
    except (ValueError, TypeError) as error:
        raise BoardFileError(f"line {parts.line}: " * bool(parts.line) + str(error)) from None


def texts_in(source: str | bytes) -> dict[str, str]:
    """A text, or that of each sheet but the notes by its title, within the limits."""
    found = opened(source, MEGABYTES)
    if isinstance(found, str):
        texts = {"": found}
    else:
        sheets = [s for s in found if not re.fullmatch(r"(?i)read ?me|notes?", s.title)] or found
        texts = {sheet.title: sheet.text() for sheet in sheets}
    if any(map(_TOO_MANY.match, texts.values())):
        raise ValueError(f"this has over {MAX_NUMBERS:,} numbers. Give just the jumps.")
    return texts


def board_text(board: Board, rules: Rules | None = None) -> str:
    """A board's file. It always states its finish, so that plain rules are seen to be meant."""
    rules = rules_for(board, rules)
    stated = {"finish": rules.finish} | changed(rules)
    saved = {
        "snl_format": 2 if changed(rules) or specials(board) else 1,
        "name": board.name,
        "size": board.size,
        "columns": board.columns,
        **specials(board),
        # A die is text, since a weight can outgrow TOML's 64 bits.
        "rules": {k: written(v) if isinstance(v, Die) else v for k, v in stated.items()},
        "ladders": {str(start): end for start, end in board.ladders.items()},
        "snakes": {str(start): end for start, end in board.snakes.items()},
    }
    if re.search("[\ud800-\udfff]", board.name):
        raise ValueError("the board's name holds something that is not text. Rename it.")
    return f"# A Snakes and Ladders board. Each jump is: start = end.\n{tomli_w.dumps(saved)}"


def write_board(board: Board, path: str | PathLike[str], rules: Rules | None = None) -> None:
    write_atomically(path, board_text(board, rules).encode())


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
        self._note = "" if rules is None else f"\n{_NOTE}{rules!r}\n"
        self._written: bytes | None = None  # what the file held when it was last read or written
        self._is_hand_made = False

    def read(self) -> tuple[Board, str]:
        """The file's board, with the rules to use, and whose they are in words."""
        self._written = content = board_bytes(self.path)
        try:
            board = board_in(content)
        except ValueError as error:
            mend = "The file is left as it is. Mend it, or give another name."
            raise ValueError(f"{self.path.name}: {error.args[0]} {mend}") from None
        bare = re.sub(f"\n{_NOTE}.*\n".encode(), b"", content)
        self._is_hand_made = bare != board_text(board).encode()
        whose = ", with its own rules" * bool(changed(board.rules))
        if self._given not in (None, board.rules) and self._note.strip().encode() not in content:
            board = replace(board, rules=self._given)
            whose = ", with the rules in this cell in place of its own"
        return board, f"Opened {self.path.name}{whose}."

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
